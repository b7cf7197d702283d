import asyncio
import contextlib
import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from structlog.testing import capture_logs

from inbound.events import deliveries
from inbound.events.courier import AT_ONCE, deliver_due, delivering
from inbound.events.outbox import publish
from inbound.events.receiver import Receiver
from inbound.retention.sweep import sweep
from tests.support.mails import STORY, newsletter
from tests.support.processes import eventually, free_port
from tests.support.webhooks import SECRET, WebhookReceiver


@pytest.fixture
def hook():
    with WebhookReceiver() as hook:
        yield hook


async def owe(pool, *urls, events=1):
    async with pool.connection() as connection, connection.transaction():
        for number in range(events):
            await publish(connection, "intake.failed", {"number": number}, urls)


async def deliver(pool, url):
    return await deliver_due(pool, Receiver(url, SECRET))


@contextlib.asynccontextmanager
async def raw_receiver(opening, repeated):
    """A receiver that never ends its answer."""

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(opening)
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            while True:
                writer.write(repeated)
                await writer.drain()
                await asyncio.sleep(0.01)

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"


async def test_a_mail_reaches_the_receiver_signed_and_with_its_links(pipeline, hook):
    pipeline.configure(webhook_urls=(hook.url,))
    await pipeline.deliver(newsletter("Grüße"))
    await pipeline.deliver(newsletter("From an archive"), imported=True)

    assert await deliver(pipeline.pool, hook.url) == 1

    (post,) = hook.posts
    assert (post.path, post.headers["content-type"]) == ("/hook?key=hush", "application/json")
    assert list(post.event) == ["id", "type", "timestamp", "data"]
    assert (post.event["type"], post.event["data"]["subject"]) == ("newsletter.received", "Grüße")
    assert [link["url"] for link in post.event["data"]["links"]] == [STORY[0]]
    assert await pipeline.count("deliveries") == 0


async def test_retries_start_after_5_s_keep_their_id_and_end_after_three_days(pipeline, hook):
    hook.status = 500
    await owe(pipeline.pool, hook.url)
    receiver, waits = Receiver(hook.url, SECRET), []

    while await pipeline.rows("UPDATE deliveries SET due_at = now() WHERE due_at IS NOT NULL RETURNING 1"):
        before = await pipeline.value("SELECT now()")
        await deliver_due(pipeline.pool, receiver)
        due_at, after = await pipeline.row("SELECT due_at, now() FROM deliveries")
        if due_at:
            waits.append((due_at - after, due_at - before))
    await deliver_due(pipeline.pool, receiver)

    assert waits[0][0] <= timedelta(seconds=5.5) and timedelta(seconds=5) <= waits[0][1]
    assert timedelta(days=3) < sum((longest for _, longest in waits), timedelta()) < timedelta(days=3.5)
    assert len(hook.posts) == 10
    assert len({post.headers["webhook-id"] for post in hook.posts}) == 1
    assert await pipeline.row("SELECT failed_attempts, error FROM deliveries") == (10, "HTTP 500")


async def test_410_ends_deliveries_to_that_receiver_until_they_are_resent(pipeline, hook):
    with WebhookReceiver(410) as gone:
        for _ in range(2):
            await owe(pipeline.pool, gone.url, hook.url)
            assert (await deliver(pipeline.pool, gone.url), await deliver(pipeline.pool, hook.url)) == (0, 1)
        assert len(gone.posts) == 1
        assert await pipeline.rows("SELECT due_at, error FROM deliveries") == [(None, "HTTP 410")] * 2

        gone.status = 204
        async with pipeline.pool.connection() as connection:
            await deliveries.resend(connection, None, [gone.url])
        assert await deliver(pipeline.pool, gone.url) == 2


@pytest.mark.parametrize(
    ("asked", "hours"), [("7200", 2), ("in two hours", 2), ("9" * 400, 24), ("soon", 0), ("-5", 0)]
)
async def test_retry_after_pauses_all_events_for_that_receiver(pipeline, asked, hours):
    if asked == "in two hours":
        asked = format_datetime(datetime.now(UTC) + timedelta(hours=2), usegmt=True)
    with WebhookReceiver(429, {"Retry-After": asked}) as busy:
        for _ in range(2):
            await owe(pipeline.pool, busy.url)
            await deliver(pipeline.pool, busy.url)
        assert len(busy.posts) == (1 if hours else 2)
        async with pipeline.pool.connection() as connection:
            waits = [owed.due_at - datetime.now(UTC) for owed in await deliveries.undelivered(connection)]
        assert [round(wait / timedelta(hours=1)) for wait in waits] == [hours, hours]

        busy.status = 204
        await pipeline.rows("UPDATE paused_receivers SET paused_until = now()")
        await pipeline.rows("UPDATE deliveries SET due_at = now()")
        assert await deliver(pipeline.pool, busy.url) == 2


async def test_a_redirect_is_a_failure_and_is_not_followed(pipeline, hook):
    with WebhookReceiver(307, {"Location": hook.url}) as moved:
        await owe(pipeline.pool, moved.url)
        assert await deliver(pipeline.pool, moved.url) == 0

    assert hook.posts == []
    assert await pipeline.value("SELECT error FROM deliveries") == "HTTP 307"


async def test_the_url_is_in_no_log_and_no_row(pipeline):
    url = f"http://user:hush@127.0.0.1:{free_port()}/hush"
    await owe(pipeline.pool, url)
    with capture_logs() as logs:
        await deliver(pipeline.pool, url)

    assert [entry["error"] for entry in logs] == ["ConnectionRefusedError"]
    assert "hush" not in f"{logs}{await pipeline.rows('SELECT * FROM deliveries')}"


async def test_a_trickle_of_headers_meets_the_deadline(pipeline, monkeypatch):
    monkeypatch.setattr("inbound.events.receiver.REQUEST_SECONDS", 0.2)
    async with raw_receiver(b"HTTP/1.1 200 OK\r\nX-Slow: ", b"a") as url:
        await owe(pipeline.pool, url)
        await deliver(pipeline.pool, url)

    assert await pipeline.value("SELECT error FROM deliveries") == "No answer within 0.2 s"


async def test_an_endless_body_is_not_read(pool):
    async with raw_receiver(b"HTTP/1.1 200 OK\r\n\r\n", b"a" * 1000) as url:
        await owe(pool, url)
        assert await deliver(pool, url) == 1


async def test_two_workers_share_the_queue(pipeline, hook):
    await owe(pipeline.pool, hook.url, events=50)
    async with delivering(pipeline.pool, [hook.url], SECRET), delivering(pipeline.pool, [hook.url], SECRET):
        await eventually(lambda: len(hook.posts) >= 50)

    assert sorted(post.event["id"] for post in hook.posts) == list(range(1, 51))
    assert await pipeline.count("deliveries") == 0


async def test_what_is_in_flight_at_a_stop_falls_due_again(pipeline, hook, monkeypatch):
    monkeypatch.setattr("inbound.events.courier.STOP_SECONDS", 0)
    hook.stall()
    await owe(pipeline.pool, hook.url, events=AT_ONCE)
    async with delivering(pipeline.pool, [hook.url], SECRET):
        await eventually(lambda: len(hook.posts) == AT_ONCE)

    owed = "deliveries WHERE failed_attempts = 0 AND due_at < now() + interval '1 min'"
    assert await pipeline.count(owed) == AT_ONCE


async def test_pruning_keeps_what_is_owed_or_given_up(pipeline, hook):
    await owe(pipeline.pool, hook.url, events=2)
    await owe(pipeline.pool)
    await pipeline.rows("UPDATE deliveries SET due_at = NULL WHERE event_id = 1")

    await sweep(pipeline.pool, pipeline.settings, datetime.now(UTC) + timedelta(days=400))

    assert await pipeline.rows("SELECT id FROM events ORDER BY id") == [(1,), (2,)]


async def test_what_was_given_up_is_listed_and_can_be_sent_again_or_dropped(pipeline, hook, cli, monkeypatch):
    await owe(pipeline.pool, hook.url, events=2)
    await owe(pipeline.pool, "https://moved.example/hook")
    await pipeline.rows("UPDATE deliveries SET due_at = NULL, failed_attempts = 10, error = 'HTTP 500'")
    assert "Set INBOUND_WEBHOOK_URLS" in (await cli("webhooks", "resend", "--all")).output
    monkeypatch.setenv("INBOUND_WEBHOOK_URLS", hook.url)
    monkeypatch.setenv("INBOUND_WEBHOOK_SECRET", SECRET)

    listed = (await cli("webhooks")).output
    assert (listed.count("given up"), listed.count("no longer set"), listed.count("hush")) == (3, 1, 0)
    assert (await cli("webhooks", "resend")).exit_code == 2
    assert (await cli("webhooks", "drop", 2, 9)).output.splitlines() == [
        "Dropped 1 undelivered event.",
        "Error: No undelivered event has the id 9.",
    ]
    assert (await cli("webhooks", "resend", "--all")).output == "Queued 2 undelivered events again.\n"
    assert [row["failed_attempts"] for row in json.loads((await cli("webhooks", "--json")).output)] == [0, 0]

    await deliver(pipeline.pool, hook.url)
    assert sorted(post.event["id"] for post in hook.posts) == [1, 3]
    assert (await cli("webhooks")).output == "Nothing is undelivered.\n"


async def test_resending_spares_a_receiver_that_took_the_event(pipeline, hook, cli, monkeypatch):
    dead = f"http://127.0.0.1:{free_port()}/"
    monkeypatch.setenv("INBOUND_WEBHOOK_URLS", f"{hook.url},{dead}")
    monkeypatch.setenv("INBOUND_WEBHOOK_SECRET", SECRET)
    await owe(pipeline.pool, hook.url, dead)
    await deliver(pipeline.pool, hook.url)

    assert (await cli("webhooks", "resend", 1)).exit_code == 0
    assert await deliver(pipeline.pool, hook.url) == 0
    assert await pipeline.count("deliveries") == 1


async def test_a_long_list_is_cut_short_except_as_json(pool, cli):
    await owe(pool, "https://hooks.example/", events=103)

    assert (await cli("webhooks")).output.endswith("And 3 more. --json lists them all.\n")
    assert len(json.loads((await cli("webhooks", "--json")).output)) == 103
