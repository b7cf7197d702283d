import asyncio
import random

import pytest

from inbound.library.originals import original_of
from tests.support.mails import STORY, newsletter

STORED = ["newsletters", "links", "authors", "newsletter_links", "link_authors", "events"]


async def test_a_mail_ends_as_a_newsletter_with_its_links_and_its_bytes(pipeline):
    raw = newsletter(stories=[(STORY[0] + "?utm_source=mail", STORY[1])])
    newsletter_id = await pipeline.deliver(raw)

    assert await pipeline.rows("SELECT url, title, status FROM links") == [(*STORY, "awaiting")]
    assert [await pipeline.count(table) for table in STORED] == [1] * len(STORED)
    assert await pipeline.row("SELECT status, processed_at IS NOT NULL FROM inbound_intake") == (
        "processed",
        True,
    )
    async with pipeline.pool.connection() as connection:
        assert await original_of(connection, newsletter_id) == raw


async def test_a_known_link_keeps_its_title_and_status_and_moves_last_seen(pipeline):
    await pipeline.deliver(newsletter())
    await pipeline.rows("UPDATE links SET status = 'liked'")
    await pipeline.deliver(newsletter("Issue 2", [(STORY[0], "The same story under another title")]))

    assert await pipeline.rows("SELECT title, status, last_seen > first_seen FROM links") == [
        (STORY[1], "liked", True)
    ]
    assert await pipeline.count("newsletter_links") == 2


@pytest.mark.parametrize(
    "write", ["UPDATE OF processed_at ON inbound_intake", *(f"INSERT ON {t}" for t in STORED)]
)
async def test_a_failure_after_any_write_leaves_nothing(pipeline, write):
    intake_id = await pipeline.accept(newsletter())
    async with pipeline.failing_after(write):
        assert await pipeline.attempt(intake_id) == 30

    assert [await pipeline.count(table) for table in STORED] == [0] * len(STORED)
    assert await pipeline.value("SELECT status FROM inbound_intake") == "accepted"
    assert await pipeline.attempt(intake_id) is None
    assert await pipeline.count("newsletters") == 1


async def test_racing_attempts_make_one_newsletter(pipeline):
    intake_id = await pipeline.accept(newsletter())

    assert await asyncio.gather(*(pipeline.attempt(intake_id) for _ in range(6))) == [None] * 6
    assert [await pipeline.count(table) for table in STORED] == [1] * len(STORED)


async def test_a_missing_row_and_a_known_hash_add_nothing(pipeline):
    await pipeline.deliver(newsletter())
    await pipeline.rows("UPDATE inbound_intake SET status = 'accepted'")

    assert await pipeline.attempt(1) is await pipeline.attempt(404) is None
    assert await pipeline.value("SELECT status FROM inbound_intake") == "processed"
    assert [await pipeline.count(table) for table in STORED] == [1] * len(STORED)


async def test_overlapping_links_do_not_deadlock(pipeline):
    stories = [(f"https://site{n}.example/story", f"A story with the number {n}") for n in range(30)]
    shuffled = random.Random(1)
    ids = [
        await pipeline.accept(
            newsletter(stories=shuffled.sample(stories, 25), sender=f"news@weekly{n}.example")
        )
        for n in range(24)
    ]
    # Slow writes make the transactions really overlap.
    await pipeline.rows(
        """CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS
           $$ BEGIN PERFORM pg_sleep(0.001) WHERE random() < 0.2; RETURN NEW; END $$;
           CREATE TRIGGER dawdle BEFORE INSERT ON links FOR EACH ROW EXECUTE FUNCTION dawdle();
           CREATE TRIGGER dawdle BEFORE INSERT ON authors FOR EACH ROW EXECUTE FUNCTION dawdle()"""
    )

    assert await asyncio.gather(*map(pipeline.attempt, ids)) == [None] * 24
    assert await pipeline.count("newsletter_links") == 24 * 25


async def test_six_attempts_on_the_schedule_then_a_dead_letter_that_can_be_retried(pipeline, cli):
    intake_id = await pipeline.accept(newsletter())
    async with pipeline.failing_after("INSERT ON newsletters"):
        waits = [await pipeline.attempt(intake_id) for _ in range(7)]

    assert waits == [30, 120, 600, 3600, 14400, None, None]
    assert await pipeline.row("SELECT status, failed_attempts FROM inbound_intake") == ("failed", 6)
    assert await pipeline.rows("SELECT type FROM events") == [("intake.failed",)]
    assert await pipeline.accept(newsletter()) is None
    assert "sabotaged" in (await cli("failed")).output

    assert (await cli("retry", "--all")).exit_code == 0
    assert await pipeline.value(
        "SELECT process_job_id = (SELECT max(id) FROM procrastinate_jobs) FROM inbound_intake"
    )
    await pipeline.attempt(intake_id)
    assert await pipeline.count("newsletters") == 1
    assert "No dead letter has the id 1" in (await cli("retry", intake_id)).output


async def test_what_can_never_succeed_fails_at_once_and_keeps_its_bytes(pipeline, cli):
    intake_id = await pipeline.accept(newsletter(extra_html="<div>" * 50_000))

    assert await pipeline.attempt(intake_id) is None
    status, error = await pipeline.row(
        "SELECT status, error FROM inbound_intake JOIN originals USING (fingerprint)"
    )
    assert status == "failed"
    assert "nest" in error

    await pipeline.rows("INSERT INTO procrastinate_workers DEFAULT VALUES")
    assert (await cli("status")).exit_code == 1
    await cli("dismiss", intake_id)
    assert (await cli("status")).exit_code == 0
    assert "(dismissed)" in (await cli("failed")).output


@pytest.mark.parametrize("sqlstate", ["53100", "57P01", "08006", "25006"])
async def test_an_outage_uses_up_no_attempts(pipeline, sqlstate):
    intake_id = await pipeline.accept(newsletter())
    async with pipeline.failing_after("INSERT ON newsletters", sqlstate):
        assert all([await pipeline.attempt(intake_id) for _ in range(7)])

    assert await pipeline.row("SELECT status, failed_attempts FROM inbound_intake") == ("accepted", 0)


async def test_an_attempt_stops_at_the_time_limit(pipeline, monkeypatch):
    monkeypatch.setattr("inbound.process.job.TIME_LIMIT_SECONDS", 0.2)
    pipeline.sandbox.run = lambda *_: asyncio.Event().wait()

    assert await pipeline.attempt(await pipeline.accept(newsletter())) == 30
    assert "limit of 0.2 s" in await pipeline.value("SELECT error FROM inbound_intake")
