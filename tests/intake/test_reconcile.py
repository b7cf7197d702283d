import asyncio

import pytest

from inbound.intake.reconcile import Reconciled, reconcile
from tests.support.mails import newsletter

LIVE_JOBS = """SELECT count(*) FROM inbound_intake
               JOIN procrastinate_jobs job ON job.id = process_job_id AND job.status = 'todo'"""


async def fetch_job(pipeline, heartbeat_age="0 s"):
    await pipeline.rows(
        """WITH worker AS (
               INSERT INTO procrastinate_workers (last_heartbeat) VALUES (now() - %s::interval) RETURNING id)
           SELECT procrastinate_fetch_job_v2(NULL, id) FROM worker""",
        heartbeat_age,
    )


@pytest.mark.parametrize(
    "loss",
    [
        "DELETE FROM procrastinate_jobs",
        "DELETE FROM procrastinate_jobs; UPDATE inbound_intake SET process_job_id = NULL",
        "UPDATE procrastinate_jobs SET status = 'failed'",
    ],
)
async def test_racing_reconcilers_enqueue_each_jobless_row_once(pipeline, loss):
    await asyncio.gather(*(pipeline.accept(newsletter(f"Issue {number}")) for number in range(40)))
    await pipeline.rows(loss)

    passes = await asyncio.gather(*(reconcile(pipeline.pool, pipeline.settings) for _ in range(4)))

    assert sum(done.enqueued for done in passes) == 40
    assert (
        await pipeline.value(LIVE_JOBS)
        == await pipeline.count("procrastinate_jobs WHERE status = 'todo'")
        == 40
    )


async def test_waiting_running_and_finished_mail_is_left_alone(pipeline):
    await pipeline.deliver(newsletter("Finished"))
    await pipeline.rows("DELETE FROM procrastinate_jobs")
    await pipeline.accept(newsletter("Running"))
    await fetch_job(pipeline)
    await pipeline.accept(newsletter("Waiting"))

    assert await reconcile(pipeline.pool, pipeline.settings) == Reconciled(0, 0)


async def test_a_mail_that_kills_six_workers_fails(pipeline):
    await pipeline.accept(newsletter())
    statuses = []
    for _ in range(6):
        await fetch_job(pipeline, heartbeat_age="1 min")
        await asyncio.gather(*(reconcile(pipeline.pool, pipeline.settings) for _ in range(2)))
        statuses.append(await pipeline.value("SELECT status FROM inbound_intake"))

    assert statuses == ["accepted"] * 5 + ["failed"]
    assert "worker died" in await pipeline.value("SELECT error FROM inbound_intake")


async def test_a_job_lost_to_a_database_restart_is_rescued_and_not_counted(pipeline):
    await pipeline.accept(newsletter())
    await fetch_job(pipeline)
    await pipeline.rows("UPDATE procrastinate_events SET at = pg_postmaster_start_time() - interval '1 s'")

    assert await reconcile(pipeline.pool, pipeline.settings) == Reconciled(1, 0)
    assert await pipeline.value("SELECT failed_attempts FROM inbound_intake") == 0


async def test_an_overdue_job_under_a_live_worker_is_rescued(pipeline, monkeypatch):
    monkeypatch.setattr("inbound.jobs.rescue.OVERDUE_SECONDS", 0)
    await pipeline.accept(newsletter())
    await fetch_job(pipeline)

    assert await reconcile(pipeline.pool, pipeline.settings) == Reconciled(1, 0)
    assert await pipeline.value(LIVE_JOBS) == 1


async def test_a_backlog_refreshes_the_queues_statistics(pipeline):
    await pipeline.rows(
        "ALTER TABLE procrastinate_jobs SET (autovacuum_enabled = off); ANALYZE procrastinate_jobs"
    )
    await pipeline.rows(
        "INSERT INTO procrastinate_jobs (queue_name, task_name) SELECT 'q', 't' FROM generate_series(1, 300)"
    )

    await reconcile(pipeline.pool, pipeline.settings)

    assert await pipeline.value("SELECT reltuples FROM pg_class WHERE relname = 'procrastinate_jobs'") == 300
