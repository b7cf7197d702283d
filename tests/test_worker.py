"""The stock Procrastinate worker, as a real process."""

import json
import signal

import pytest

from inbound.events.courier import AT_ONCE
from inbound.events.outbox import publish
from inbound.intake.reconcile import reconcile
from inbound.library.triage.decisions import decide
from tests.support.library import link
from tests.support.mails import STORY, newsletter
from tests.support.processes import WORKER, eventually, started
from tests.support.webhooks import SECRET, WebhookReceiver


async def test_exactly_six_attempts_and_logs_that_follow_the_intake(pipeline, tmp_path):
    await pipeline.rows(
        """CREATE SEQUENCE tries;
           CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS
           $$ BEGIN RAISE 'refusal %', nextval('tries'); END $$;
           CREATE TRIGGER refuse BEFORE INSERT ON newsletters
           FOR EACH ROW WHEN (NEW.subject = 'Doomed') EXECUTE FUNCTION refuse()"""
    )
    await pipeline.accept(newsletter("Doomed"))

    with started(WORKER, tmp_path / "log", RETRY_DELAYS="0,0,0,0,0") as worker:
        await eventually(lambda: pipeline.count("inbound_intake WHERE status = 'failed'"))
        good = await pipeline.accept(newsletter("Good"))
        await eventually(lambda: pipeline.count("newsletters"))
        worker.send_signal(signal.SIGTERM)
        assert worker.wait() == 0

    assert await pipeline.value("SELECT last_value FROM tries") == 6
    assert await pipeline.rows("SELECT status FROM inbound_intake ORDER BY id") == [
        ("failed",),
        ("processed",),
    ]
    assert await pipeline.count("procrastinate_jobs WHERE queue_name = 'inbound'") == 0
    log = (tmp_path / "log").read_text()
    events = [json.loads(line) for line in log.splitlines() if not line.startswith("Launching")]
    assert [event["intake_id"] for event in events if event["event"] == "intake.processed"] == [good]
    assert STORY[0] not in log


async def test_a_killed_workers_job_is_rescued(pipeline, tmp_path):
    await pipeline.accept(newsletter())
    async with pipeline.pool.connection() as blocker, blocker.transaction():
        await blocker.execute("LOCK newsletters IN EXCLUSIVE MODE")
        with started(WORKER, tmp_path / "log"):
            await eventually(
                lambda: pipeline.count("pg_locks WHERE NOT granted AND relation = 'newsletters'::regclass")
            )
    await pipeline.rows("UPDATE procrastinate_workers SET last_heartbeat = now() - interval '1 min'")

    assert (await reconcile(pipeline.pool, pipeline.settings)).rescued >= 1
    with started(WORKER, tmp_path / "log"):
        await eventually(lambda: pipeline.count("newsletters"))

    assert await pipeline.row("SELECT status, failed_attempts FROM inbound_intake") == ("processed", 1)


async def test_the_worker_reconciles_by_itself(pipeline, tmp_path):
    await pipeline.accept(newsletter())
    await pipeline.rows("DELETE FROM procrastinate_jobs")

    with started(WORKER, tmp_path / "log"):
        assert await eventually(lambda: pipeline.count("newsletters")) == 1


async def test_a_hanging_receiver_holds_up_no_mail_and_no_other_receiver(pipeline, tmp_path):
    with WebhookReceiver() as hanging, WebhookReceiver() as healthy:
        hanging.stall()
        async with pipeline.pool.connection() as connection, connection.transaction():
            for _ in range(1000):
                await publish(connection, "intake.failed", {}, [hanging.url])
        settings = {"WEBHOOK_URLS": f"{hanging.url},{healthy.url}", "WEBHOOK_SECRET": SECRET}

        with started([*WORKER, "--concurrency=1"], tmp_path / "log", **settings):
            await eventually(lambda: len(hanging.posts) == AT_ONCE)
            await pipeline.accept(newsletter())
            await eventually(lambda: healthy.posts)
            # The first requests to the hanging receiver are still open.
            assert await pipeline.count("deliveries WHERE failed_attempts > 0") == 0

    assert healthy.posts[0].event["type"] == "newsletter.received"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"WEBHOOK_SECRET": "hush!"}, "Error: INBOUND_WEBHOOK_SECRET: "),
        ({"DATABASE_URL": "host=/nowhere password=hush"}, "Error: Cannot reach the database: "),
    ],
)
def test_a_worker_that_cannot_start_says_why_in_one_line(tmp_path, settings, cause):
    with started(WORKER, tmp_path / "log", **settings) as worker:
        assert worker.wait() == 1

    (line,) = (tmp_path / "log").read_text().splitlines()
    assert line.startswith(cause)
    assert "hush" not in line


async def test_a_decision_is_followed_by_a_rescore(pipeline, library, tmp_path):
    await pipeline.deliver(newsletter())
    async with pipeline.pool.connection() as connection:
        await decide(connection, [await pipeline.value("SELECT id FROM links")], "liked", ())
    await library.receive(link("alike", await pipeline.value("SELECT title || ', part 2' FROM links")))

    async def has_followed():
        return (await library.get("alike")).score > 5.5

    with started(WORKER, tmp_path / "log"):
        await eventually(has_followed)
