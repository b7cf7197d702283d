"""What `jobs/` assumes of Procrastinate's tables, held against its own API."""

import pytest
from procrastinate import App, PsycopgConnector

from inbound.jobs import leases
from inbound.jobs.kinds import PROCESS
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


async def test_status_and_backup_see_its_workers_and_jobs(pipeline, queue):
    await pipeline.accept(newsletter())
    worker = await queue.register_worker()
    job = await queue.fetch_job(None, worker)

    assert await pipeline.rows(LIVE_WORKERS) == [(worker,)]
    assert [job_id for job_id, _ in await pipeline.rows(ENQUEUE_TIMES)] == [job.id]
    assert await pipeline.rows(f"SELECT id FROM {JOBS_TABLE} WHERE {IS_UNFINISHED}") == [(job.id,)]
