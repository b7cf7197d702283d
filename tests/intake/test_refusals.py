import asyncio

import pytest

from inbound.errors import Reason
from inbound.intake import refusals, request_body
from inbound.intake.smtp import session
from inbound.web import connections
from tests.support.mails import newsletter
from tests.support.smtp import talking
from tests.support.web import serving

HEADERS = {"X-Ingest-Token": "test-ingest-token", "Content-Type": "message/rfc822"}
LARGE = newsletter(sender="Big <big@weekly.example>", extra_html="x" * 100_000)


@pytest.fixture
def settings(settings):
    return settings.model_copy(update={"rate_limit": "2/hour", "max_body_bytes": 50_000})


async def problems(pipeline):
    async with pipeline.pool.connection() as connection:
        return await refusals.refusal_problems(connection)


async def test_refused_mail_shows_in_status_with_its_sender_until_it_is_dismissed(client, cli):
    async def post(content, **headers):
        return (
            await client.post("/api/ingest/email", content=content, headers=HEADERS | headers)
        ).status_code

    assert await post(LARGE) == await post(b"x" * 50_001, **{"X-Envelope-From": "<b@bare.example>"}) == 413
    assert await post(newsletter("771204 is your code")) == 429
    output = " ".join((await cli("status")).output.split())
    assert "Mail from b@bare.example, big@weekly.example was refused as too large (HTTP, 2 times" in output
    assert f"Raise INBOUND_MAX_BODY_BYTES to {len(LARGE)}" in output
    assert "Mail from hello@weekly.example was refused as over the rate limit (HTTP, once" in output
    assert "771204" not in output
    assert (await cli("dismiss", "--refused")).exit_code == 0
    assert "Mail from" not in (await cli("status")).output


async def test_a_stranger_leaves_no_record(client, pipeline):
    await client.post("/api/ingest/email", content=LARGE, headers=HEADERS | {"X-Ingest-Token": "guess"})
    await client.post("/import", content=LARGE)
    assert await pipeline.count("refusals") == 0


async def test_smtp_records_a_declared_size_a_sent_size_and_the_rate(pipeline):
    async with talking(pipeline) as client:
        assert (await client.say(f"MAIL FROM:<a@declared.example> SIZE={10**30}")).startswith("552")
        replies = [await client.send(raw) for raw in (LARGE, newsletter(), newsletter())]
    assert [reply[:3] for reply in replies] == ["552", "250", "451"]
    too_large, over_the_rate = await problems(pipeline)
    assert "from big@weekly.example, a@declared.example was refused as too large (SMTP" in too_large
    assert "from bounce@weekly.example was refused as over the rate" in over_the_rate


async def test_the_record_is_bounded_and_lapses(pipeline, monkeypatch):
    monkeypatch.setattr(refusals, "MAX_SENDERS_KEPT", 7)
    await refusals.record(pipeline.pool, "HTTP", Reason.TOO_LARGE, "kept@weekly.example")
    for number in range(20):
        await refusals.record(pipeline.pool, "SMTP", Reason.TOO_LARGE, f"{number}@flood.example")
    assert await pipeline.count("refusals") == 8
    kept, flood = await problems(pipeline)
    assert "kept@weekly.example" in kept
    assert "15@flood.example and 2 more" in flood
    await pipeline.rows("UPDATE refusals SET last_at = now() - interval '15 days'")
    assert await problems(pipeline) == []


async def test_a_refusal_that_cannot_be_recorded_is_still_answered(client, pipeline):
    async with pipeline.failing_after("INSERT ON refusals"):
        assert (await client.post("/api/ingest/email", content=LARGE, headers=HEADERS)).status_code == 413


@pytest.mark.parametrize("protocol", ["http", "smtp"])
async def test_a_body_that_keeps_coming_outlasts_every_fixed_deadline(pipeline, monkeypatch, protocol):
    for module, name in ((request_body, "BODY"), (connections, "EXCHANGE"), (session, "DATA")):
        monkeypatch.setattr(module, f"{name}_SECONDS", 0.5)
        monkeypatch.setattr(module, "SLOWEST_BYTES_PER_SECOND", 100)
    raw = newsletter(extra_html="x" * 24_000)

    async def trickle(writer):
        for start in range(0, len(raw), 1000):
            writer.write(raw[start : start + 1000])
            await asyncio.sleep(0.03)

    if protocol == "smtp":
        async with talking(pipeline) as client:
            await client.begin()
            await trickle(client.writer)
            assert (await client.say(".")).startswith("250")
        return
    async with serving(pipeline.pool, pipeline.settings) as address:
        reader, writer = await asyncio.open_connection(*address)
        fields = "".join(f"{name}: {value}\r\n" for name, value in HEADERS.items())
        head = f"POST /api/ingest/email HTTP/1.1\r\nHost: x\r\nContent-Length: {len(raw)}\r\n"
        writer.write(f"{head}{fields}\r\n".encode())
        await trickle(writer)
        assert (await reader.readline()).startswith(b"HTTP/1.1 202")
        writer.close()
