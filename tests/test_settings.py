import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from inbound import tokens
from inbound.cli.doubts import doubts
from inbound.settings import load_settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BIND", "8025"),
        ("RATE_LIMIT", "often"),
        ("RATE_LIMIT", "10/minute;0/hour"),
        ("MAX_BODY_BYTES", "0"),
        ("RETRY_DELAYS", "30,soon"),
        ("HTML_PARSER", "regex"),
        ("DNS_SERVERS", "dns.example:53"),
        ("GATE", "shut"),
        ("INGEST_TOKEN", "a hunter2 that is long enough"),
        ("INGEST_TOKEN", "sixteen-letters!,hunter2"),
        ("API_TOKEN", "fifteen-hunter2"),
        ("READ_TOKEN", "hunter2"),
        ("WEBHOOK_SECRET", "whsec_hunter2A"),
        ("WEBHOOK_URLS", "http://127.0.0.1/hunter2"),
        ("WEBHOOK_SECRET", "whsec_hunter2!"),
        ("DATABASE_URL", "mysql://me:hunter2@127.0.0.1/mail"),
        ("DATABASE_URL", "postgresql://me:hunter2@127.0.0.1:1/mail"),
    ],
)
async def test_a_bad_setting_is_one_line_that_names_it(cli, monkeypatch, name, value):
    monkeypatch.setenv(f"INBOUND_{name}", value)

    result = await cli("migrate")

    assert result.exit_code == 1
    assert len(result.output.splitlines()) == 1
    assert f"INBOUND_{name}" in result.output
    assert "hunter2" not in result.output


def test_a_dotenv_file_is_read_and_the_environment_wins(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("\ufeffINBOUND_RETRY_DELAYS=1, 2\r\nINBOUND_GATE=allowlist\r\nOTHER=1\r\n")
    monkeypatch.setenv("INBOUND_GATE", "open")

    assert (load_settings().retry_delays, load_settings().gate) == ((1, 2), "open")


@pytest.mark.parametrize(
    ("written", "read"),
    [("'ab${cd}ef'", "ab${cd}ef"), ("  '${HOME} $x # y' # note", "${HOME} $x # y"), ('"a${PART}c"', "abc")],
)
def test_dotenv_quotes_work_as_in_a_shell(tmp_path, written, read):
    (tmp_path / ".env").write_text(f"PART=b\nexport INBOUND_SCREENING_KEY={written}\n")

    assert load_settings().screening_key == read


def test_doubtful_settings_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv("INBOUND_URL", "http://127.0.0.1:8025")
    assert list(doubts(load_settings())) == []

    (tmp_path / ".env").write_text("INBOUND_WEBHOOK_URL=hunter2\nINBOUND_GATE=allowlist\nOTHER=1\n")
    monkeypatch.setenv("INBOUND_XYZZY", "1")
    near, far, gate = doubts(load_settings())
    assert near == "INBOUND_WEBHOOK_URL is not a setting, and is ignored. Did you mean INBOUND_WEBHOOK_URLS?"
    assert far == "INBOUND_XYZZY is not a setting, and is ignored."
    assert gate.endswith("will be held.")


def test_tokens_are_generated_once_and_privately():
    settings = load_settings()
    with ThreadPoolExecutor(8) as racers:
        generated = set(racers.map(tokens.api_token, [settings] * 8))

    assert len(generated) == 1
    assert generated.isdisjoint(tokens.ingest_tokens(settings))
    assert [stat.S_IMODE(path.stat().st_mode) for path in settings.data_dir.iterdir()] == [0o600, 0o600]
