"""What `jobs/` assumes of Procrastinate's tables, held against its own API."""

import pytest
from procrastinate import App, PsycopgConnector

from inbound.jobs import leases
from inbound.jobs.kinds import PROCESS
from inbound.jobs.later import mail_is_flowing
from inbound.jobs.retry import RetryWhenAsked, TryAgain
from inbound.jobs.tables import ENQUEUE_TIMES, IS_UNFINISHED, JOBS_TABLE, LIVE_WORKERS
from tests.support.mails import newsletter


@pytest.fixture
async def queue(pool):
    async with App(connector=PsycopgConnector()).open_async(pool) as app:
        yield app.job_manager


async def test_a_worker_fetches_what_accept_enqueued_unless_it_is_leased(pipeline, queue):
    first, second = [await pipeline.accept(newsletter(subject)) for subject in "AB"]
    worker = await queue.register_worker()
    async with pipeline.pool.connection() as connection:
        leased = await leases.lease(connection, PROCESS, 1)
        assert (await queue.fetch_job(None, worker)).task_kwargs == {"intake_id": second}
        assert await queue.fetch_job(None, worker) is None

        await leases.give_back(connection, leased.values())
    assert (await queue.fetch_job(None, worker)).task_kwargs == {"intake_id": first}


async def retry_next(queue, worker, seconds=0):
    job = await queue.fetch_job(None, worker)
    decision = RetryWhenAsked().get_retry_decision(exception=TryAgain(seconds), job=job)
    await queue.retry_job(job, decision.retry_at, decision.priority)
    return job.task_kwargs["intake_id"]


async def test_live_mail_stays_ahead_of_imports_however_often_it_is_retried(pipeline, queue):
    imports = [await pipeline.accept(newsletter(subject), imported=True) for subject in "AB"]
    worker = await queue.register_worker()
    assert await retry_next(queue, worker) == imports[0]
    live = await pipeline.accept(newsletter("Live"))

    assert [await retry_next(queue, worker) for _ in range(12)] == [live] * 12
    assert await retry_next(queue, worker, seconds=3600) == live
    assert await retry_next(queue, worker) == imports[1]


async def test_later_jobs_do_not_stand_back_for_a_retry(pipeline, queue):
    await pipeline.accept(newsletter())
    await pipeline.rows("UPDATE inbound_intake SET accepted_at = now() - interval '1 min'")
    await retry_next(queue, await queue.register_worker(), seconds=3600)
    async with pipeline.pool.connection() as connection:
        assert not await mail_is_flowing(connection)


async def test_status_and_backup_see_its_workers_and_jobs(pipeline, queue):
    await pipeline.accept(newsletter())
    worker = await queue.register_worker()
    job = await queue.fetch_job(None, worker)

    assert await pipeline.rows(LIVE_WORKERS) == [(worker,)]
    assert [job_id for job_id, _ in await pipeline.rows(ENQUEUE_TIMES)] == [job.id]
    assert await pipeline.rows(f"SELECT id FROM {JOBS_TABLE} WHERE {IS_UNFINISHED}") == [(job.id,)]
