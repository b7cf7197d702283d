import re
import subprocess

import pytest

from inbound import tokens
from inbound.cli.up import welcome
from inbound.settings import Settings

SET = {"ingest_token": "the-new$'ingest-token,the-old-ingest-token", "api_token": "the-owners-own-token"}


@pytest.mark.parametrize("on_terminal", [True, False])
@pytest.mark.parametrize("given", [{}, SET])
def test_the_curl_line_sends_the_token_that_a_log_never_sees(tmp_path, given, on_terminal):
    settings = Settings(data_dir=tmp_path / "Reader's $files", bind="0.0.0.0:8025", **given)
    secrets = [*tokens.ingest_tokens(settings), tokens.api_token(settings)]

    text = welcome(settings, on_terminal)

    [arguments] = re.findall(r"curl (.*)", text)
    env = {"INBOUND_INGEST_TOKEN": given.get("ingest_token", "")}
    words = subprocess.check_output(
        f"printf '%s\\n' {arguments}", shell=True, env=env, text=True
    ).splitlines()
    assert f"X-Ingest-Token: {secrets[0]}" in words
    assert words[-1] == "http://127.0.0.1:8025/api/ingest/email"
    assert ("/sign-in#" in text) == on_terminal
    if not on_terminal:
        assert not any(secret in text for secret in secrets)
