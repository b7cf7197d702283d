import asyncio

import pytest

from inbound.errors import SetupError
from inbound.settings import HostPort, load_settings
from tests.support.mails import newsletter
from tests.support.processes import INBOUND, eventually, free_port, is_listening, started
from tests.support.smtp import connected


async def test_a_failing_mailbox_harms_nothing_and_sigterm_finishes_the_delivery_in_hand(pipeline, tmp_path):
    http, smtp, nothing = (HostPort("127.0.0.1", free_port()) for _ in range(3))
    mailbox = {"IMAP_HOST": nothing, "IMAP_USER": "me", "IMAP_PASSWORD": "secret", "IMAP_FOLDER": "News"}
    settings = {"BIND": http, "SMTP_BIND": smtp, "SMTP_RECIPIENTS": "@example.com"} | mailbox
    settings["GAET"] = "allowlist"
    with started([*INBOUND, "serve"], tmp_path / "log", **settings) as process:
        await eventually(lambda: is_listening(http.port))
        await eventually(lambda: pipeline.rows("SELECT 1 FROM mailboxes WHERE problem ~ 'No TLS connection'"))
        async with connected(smtp) as busy, connected(smtp) as idle:
            await busy.begin()
            process.terminate()
            assert (await idle.reply()).startswith("421")
            assert not is_listening(smtp.port)
            assert (await busy.say(newsletter() + b".")).startswith("250")
            assert await asyncio.to_thread(process.wait, 60) == 0
    assert await pipeline.count("inbound_intake") == 1
    assert "Did you mean INBOUND_GATE?" in (tmp_path / "log").read_text()
    assert "Traceback" not in (tmp_path / "log").read_text()


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("SMTP_BIND", "127.0.0.1:2525", "INBOUND_SMTP_BIND needs INBOUND_SMTP_RECIPIENTS"),
        ("LMTP_BIND", "127.0.0.1:2424", "INBOUND_LMTP_BIND needs INBOUND_SMTP_RECIPIENTS"),
        ("SMTP_BIND", "2525", "INBOUND_SMTP_BIND: write it as host:port"),
        ("SMTP_RECIPIENTS", "example.com", "INBOUND_SMTP_RECIPIENTS: list addresses or @domains"),
        ("SMTP_RECIPIENTS", "*@example.com", "INBOUND_SMTP_RECIPIENTS: list addresses or @domains"),
        ("SMTP_TLS_KEY", "key.pem", "needs INBOUND_SMTP_TLS_CERT"),
        ("IMAP_HOST", "imap.example.com", "needs INBOUND_IMAP_USER and INBOUND_IMAP_PASSWORD and"),
        ("IMAP_HOST", "imaps://imap.example.com", "INBOUND_IMAP_HOST: give a host name"),
    ],
)
def test_a_bad_entrance_setting_is_one_plain_line(monkeypatch, name, value, complaint):
    monkeypatch.setenv(f"INBOUND_{name}", value)
    with pytest.raises(SetupError, match=complaint):
        load_settings()
