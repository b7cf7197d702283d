import asyncio
import ssl

import pytest

from inbound.db.pool import open_pool
from inbound.errors import SetupError
from inbound.intake.smtp import listen as smtp
from inbound.intake.smtp import session as smtp_session
from inbound.library.originals import original_of_intake
from tests.support.imap import server_tls
from tests.support.mails import newsletter
from tests.support.smtp import connected, talking

ENVELOPE = "SELECT envelope_sender, envelope_recipient, client_ip, helo FROM inbound_intake"


async def test_a_message_is_stored_as_sent_with_its_envelope(pipeline):
    raw = newsletter(extra_html=f"<p>{'ü' * 200_000}</p>\n.\n..two\n")
    async with talking(pipeline) as client:
        assert await client.send(raw, recipients=["Reader+Weekly@Example.com"]) == "250 2.0.0 Queued as 1\r\n"
        assert await client.send(raw) == "250 2.0.0 Already received\r\n"
    for feature in ("SIZE 36700160", "8BITMIME", "SMTPUTF8", "PIPELINING"):
        assert feature in client.features
    assert "STARTTLS" not in client.features
    envelope = ("bounce@weekly.example", "Reader+Weekly@Example.com", "127.0.0.1", "mta.weekly.example")
    assert await pipeline.row(ENVELOPE) == envelope
    async with pipeline.pool.connection() as connection:
        assert await original_of_intake(connection, 1) == raw


async def test_the_null_sender_and_international_addresses_are_recorded(pipeline):
    async with talking(pipeline) as client:
        await client.send(newsletter(), sender="", recipients=["jörg@bücher.example"])
    assert (await pipeline.row(ENVELOPE))[:2] == ("", "jörg@bücher.example")


async def test_only_listed_recipients_are_taken(pipeline):
    taken = ("READER@example.com", "reader+a+b@example.com", "any@xn--bcher-kva.example")
    refused = (
        "other@example.com",
        "reader@example.org",
        "reader@sub.example.com",
        "reader",
        "a+reader@example.com",
    )
    async with talking(pipeline) as client:
        await client.say("MAIL FROM:<a@weekly.example>")
        for address in refused:
            assert (await client.say(f"RCPT TO:<{address}>")).startswith("550"), address
        assert (await client.say("DATA")).startswith("503")
        for address in taken:
            assert (await client.say(f"RCPT TO:<{address}>")).startswith("250"), address


async def test_the_size_limit_is_exact_and_the_session_goes_on(pipeline):
    raw = newsletter(extra_html="\n." * 500)
    async with talking(pipeline, max_body_bytes=len(raw)) as client:
        assert (await client.say(f"MAIL FROM:<a@weekly.example> SIZE={len(raw) + 1}")).startswith("552")
        assert (await client.send(b"X" + raw)).startswith("552")
        assert (await client.send(b"X" * 1_000_000 + raw)).startswith("552")
        assert (await client.send(b"")).startswith("554")
        assert (await client.send(raw)).startswith("250")
    assert await pipeline.count("inbound_intake") == 1


async def test_lmtp_answers_for_each_recipient_and_is_not_the_sender(pipeline):
    async with talking(pipeline, "lmtp", rate_limit="1/hour") as client:
        first = await client.send(newsletter(), recipients=["reader@example.com", "reader+2@example.com"])
        assert first == await client.reply() == "250 2.0.0 Queued as 1\r\n"
        assert (await client.send(newsletter())).startswith("250")
    assert await pipeline.row(ENVELOPE) == ("bounce@weekly.example", "reader@example.com", None, None)


async def test_starttls_with_the_given_certificate(pipeline, tmp_path):
    server_tls(tmp_path)
    async with talking(pipeline, smtp_tls_cert=tmp_path / "server.pem") as client:
        assert "STARTTLS" in client.features
        assert (await client.say("STARTTLS")).startswith("220")
        await client.writer.start_tls(
            ssl.create_default_context(cafile="ca.pem"), server_hostname="127.0.0.1"
        )
        assert "AUTH" not in await client.say("EHLO secure.weekly.example")
        assert (await client.send(newsletter())).startswith("250")
    assert (await pipeline.row(ENVELOPE))[2:] == ("127.0.0.1", "secure.weekly.example")


async def test_a_failed_handshake_frees_its_place(pipeline, tmp_path, monkeypatch):
    monkeypatch.setattr(smtp_session, "MAX_SESSIONS", 1)
    server_tls(tmp_path)
    async with talking(pipeline, smtp_tls_cert=tmp_path / "server.pem") as client:
        await client.say("STARTTLS")
        client.writer.write(b"EHLO in.the.clear.example\r\n")
        await client.reader.read()
        async with connected(pipeline.settings.smtp_bind) as second:
            assert (await second.send(newsletter())).startswith("250")


@pytest.mark.parametrize(("name", "cause"), [("absent.pem", "No such file"), ("ca.pem", "unencrypted key")])
async def test_a_bad_certificate_stops_the_start(pipeline, tmp_path, name, cause):
    server_tls(tmp_path)
    with pytest.raises(SetupError, match=f"INBOUND_SMTP_TLS_CERT.*{cause}"):
        async with talking(pipeline, smtp_tls_cert=tmp_path / name):
            pass


async def test_a_taken_port_stops_the_start(pipeline):
    async with talking(pipeline):
        with pytest.raises(SetupError, match=r"already in use\. Change INBOUND_SMTP_BIND"):
            async with smtp.listening_for_mail(pipeline.pool, pipeline.settings, asyncio.Event()):
                pass


async def test_a_client_over_its_rate_is_told_to_come_back(pipeline):
    both = ["reader@example.com", "reader+2@example.com"]
    async with talking(pipeline, rate_limit="2/hour") as client:
        codes = [(await client.send(newsletter(str(number)), recipients=both))[:3] for number in range(3)]
    assert codes == ["250", "250", "451"]


@pytest.mark.parametrize("protocol", ["smtp", "lmtp"])
async def test_an_absent_database_is_a_temporary_failure(pipeline, tmp_path, monkeypatch, protocol):
    monkeypatch.setattr("inbound.db.pool.WAIT_SECONDS", 0.05)
    async with open_pool(f"host={tmp_path}") as pipeline.pool, talking(pipeline, protocol) as client:
        assert (await client.send(newsletter())).startswith("451 4.3.0 The database")


@pytest.mark.parametrize("broken", ["accept", "RateLimit.hit"])
async def test_a_fault_of_ours_never_bounces_mail(pipeline, monkeypatch, broken):
    monkeypatch.setattr(f"inbound.intake.smtp.receiver.{broken}", None)
    async with talking(pipeline) as client:
        assert (await client.send(newsletter())).startswith("451")


@pytest.mark.parametrize("bound", ["MAX_SESSIONS", "MAX_SESSIONS_PER_CLIENT"])
async def test_connections_are_bounded(pipeline, monkeypatch, bound):
    monkeypatch.setattr(smtp_session, bound, 1)
    async with talking(pipeline) as first:
        async with connected(pipeline.settings.smtp_bind) as second:
            assert second.greeting.startswith("421")
        await first.say("QUIT")
        assert await first.reply() == ""
        async with connected(pipeline.settings.smtp_bind) as third:
            assert third.greeting.startswith("220")


async def test_a_silent_client_is_sent_away_and_half_a_message_is_not_kept(pipeline, monkeypatch):
    monkeypatch.setattr(smtp_session, "DATA_SECONDS", 0.05)
    async with talking(pipeline) as client:
        await client.begin()
        assert (await client.say(newsletter())).startswith("421")
        monkeypatch.setattr(smtp_session, "IDLE_SECONDS", 0.05)
        reader, writer = await asyncio.open_connection(*pipeline.settings.smtp_bind)
        assert b"421 4.4.2" in await reader.read()
        writer.close()
    assert await pipeline.count("inbound_intake") == 0
