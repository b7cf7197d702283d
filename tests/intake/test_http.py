import asyncio

import httpx
import pytest

from inbound import metrics
from inbound.intake import request_body
from inbound.intake.rate_limit import RateLimit
from inbound.settings import HostPort
from inbound.web.server import serve_http
from tests.support.mails import newsletter
from tests.support.processes import eventually, free_port, is_listening

PATH = "/api/ingest/email"
HEADERS = {"X-Ingest-Token": "old", "Content-Type": "message/rfc822"}
REQUEST = (
    f"POST {PATH} HTTP/1.1\r\nHost: x\r\nX-Ingest-Token: old\r\nContent-Type: message/rfc822\r\n".encode()
)


@pytest.fixture
def settings(settings):
    bind = HostPort("127.0.0.1", free_port())
    changes = {"ingest_token": ("old", "new"), "rate_limit": "3/hour", "max_body_bytes": 2000, "bind": bind}
    return settings.model_copy(update=changes)


@pytest.fixture
async def served(pool, settings):
    stop = asyncio.Event()
    server = asyncio.create_task(serve_http(pool, settings, stop))
    await eventually(lambda: is_listening(settings.bind.port))
    yield settings.bind
    stop.set()
    await server


async def test_new_then_duplicate(client):
    first = await client.post(PATH, content=newsletter(), headers=HEADERS)
    second = await client.post(PATH, content=newsletter(), headers=HEADERS | {"X-Ingest-Token": "new"})

    assert (first.status_code, first.json()) == (202, {"duplicate": False, "id": 1})
    assert (second.status_code, second.json()) == (200, {"duplicate": True})


async def test_refusals_come_in_the_stated_order(client, pipeline):
    async def refused(content, **headers):
        response = await client.post(PATH, content=content, headers=HEADERS | headers)
        assert response.headers["content-type"] == "application/problem+json"
        return response.status_code, response.json()["type"].rpartition(":")[2]

    large, wrong_type = b"x" * 2001, {"Content-Type": "text/plain"}
    assert await refused(large, **wrong_type) == (415, "wrong-type")
    assert await refused(large) == (413, "too-large")
    assert await refused(b"") == (400, "empty")
    assert await refused(large, **wrong_type) == (429, "rate-limited")
    for token in ("", "ol", "test-owner-api-token", b"\xff"):
        assert await refused(large, **wrong_type, **{"X-Ingest-Token": token}) == (401, "bad-token")
    assert await pipeline.count("inbound_intake") == 0


async def test_the_window_is_shared_per_token_and_ends(pipeline):
    one, other = (RateLimit(pipeline.pool, "ingest", "5/hour") for _ in range(2))

    waits = await asyncio.gather(*(limit.hit("secret") for limit in [one, other] * 10))

    assert waits.count(None) == 5
    assert all(3000 < wait <= 3600 for wait in waits if wait)
    assert await one.hit("another") is None
    assert "secret" not in str(await pipeline.rows("SELECT key FROM rate_windows"))
    await pipeline.rows("UPDATE rate_windows SET ends_at = now()")
    assert await one.hit("secret") is None


@pytest.mark.parametrize(("sent", "kept"), [("IPv6:2001:db8::1", "2001:db8::1"), ("127.0.0.1", "127.0.0.1")])
async def test_the_client_address_loses_only_the_prefix_that_postfix_adds(client, pipeline, sent, kept):
    await client.post(PATH, content=newsletter(), headers=HEADERS | {"X-Client-IP": sent})
    assert await pipeline.value("SELECT client_ip FROM inbound_intake") == kept


async def test_only_an_oversized_mail_counts_as_a_refused_one(api, settings):
    too_much = b"x" * (settings.max_body_bytes + 65536)
    answer = await api.put("/api/links/1/status", content=too_much)
    assert (answer.status_code, answer.json()["detail"]) == (413, "The body is larger than 65536 bytes.")
    await api.post("/sign-in", content=too_much)
    assert "INBOUND_MAX_BODY_BYTES" in (await api.post("/import", content=too_much)).text
    assert 'inbound_accepts_total{outcome="too-large"} 1.0' in (await api.get("/metrics")).text


async def test_the_envelope_is_kept(client, pipeline):
    envelope = {
        "X-Envelope-From": "<>",
        "X-Envelope-To": "zoë@example.com".encode(),
        "X-Client-IP": "192.0.2.1",
    }
    await client.post(PATH, content=newsletter(), headers=HEADERS | envelope)
    await pipeline.attempt(1)

    assert await pipeline.row("SELECT envelope_sender, client_ip, helo FROM inbound_intake") == (
        "",
        "192.0.2.1",
        None,
    )
    assert await pipeline.value("SELECT recipient FROM newsletters") == "zoë@example.com"


@pytest.mark.parametrize("table", ["rate_windows", "inbound_intake"])
async def test_a_database_failure_is_503(client, pipeline, table):
    async with pipeline.failing_after(f"INSERT ON {table}", sqlstate="53100"):
        response = await client.post(PATH, content=newsletter(), headers=HEADERS)

    assert (response.status_code, response.headers["retry-after"]) == (503, "30")


async def test_a_client_that_is_still_sending_gets_its_answer(served):
    async def megabytes():
        for _ in range(8):
            yield b"x" * 1_000_000

    async with httpx.AsyncClient(base_url=f"http://{served}", headers=HEADERS) as client:
        assert (await client.post(PATH, content=megabytes())).status_code == 413
        assert (
            await client.post(PATH, content=megabytes(), headers={"X-Ingest-Token": "no"})
        ).status_code == 401
        assert (await client.post(PATH, content=newsletter())).status_code == 202


async def test_a_slow_body_is_408(served, monkeypatch):
    monkeypatch.setattr(request_body, "BODY_SECONDS", 0.1)
    reader, writer = await asyncio.open_connection(*served)
    writer.write(REQUEST + b"Content-Length: 100\r\n\r\nSubject: ")

    assert (await reader.read()).startswith(b"HTTP/1.1 408")
    writer.close()


@pytest.mark.parametrize(
    "rest", [b"Content-Length: 100\r\n\r\nHalf", b"Transfer-Encoding: chunked\r\n\r\n4\r\nHalf\r\n"]
)
async def test_a_body_that_is_cut_short_is_not_stored(served, pipeline, rest):
    reader, writer = await asyncio.open_connection(*served)
    writer.write(REQUEST + rest)
    writer.write_eof()
    await reader.read()
    writer.close()
    await eventually(lambda: metrics.unsaved[metrics.Series("accepts", "too-slow")])

    assert await pipeline.count("inbound_intake") == 0
