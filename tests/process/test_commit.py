import asyncio
from contextlib import asynccontextmanager

import pytest

from inbound.jobs.retry import OUTAGE_RETRY_SECONDS
from inbound.library.write.locks import lock_library
from tests.support.mails import newsletter
from tests.support.processes import eventually

COMMITS = """SELECT array_agg(subject ORDER BY subject) FROM newsletters
             JOIN inbound_intake USING (fingerprint) GROUP BY processed_at ORDER BY processed_at"""
WAITING_FOR_THE_LIBRARY = "pg_stat_activity WHERE wait_event = 'advisory' AND datname = current_database()"


@pytest.fixture
def held_up(pipeline):
    """Starts a job for each subject in one worker, while the library is locked."""
    pipeline.batcher, read, run = pipeline.new_batcher(1), [], pipeline.sandbox.run
    pipeline.sandbox.run = lambda *args: read.append(args) or run(*args)

    async def all_wait(jobs):
        return len(read) == len(jobs) and await pipeline.count(WAITING_FOR_THE_LIBRARY)

    @asynccontextmanager
    async def start(*subjects):
        jobs = []
        async with pipeline.pool.connection() as connection, connection.transaction():
            await lock_library(connection)
            for subject in subjects:
                jobs.append(asyncio.create_task(pipeline.attempt(await pipeline.accept(newsletter(subject)))))
                await eventually(lambda: all_wait(jobs))
            yield jobs
        await asyncio.wait(jobs)

    return start


async def test_jobs_that_wait_for_a_commit_share_the_next(pipeline, held_up):
    async with held_up(*"ABC") as jobs:
        pass

    assert [job.result() for job in jobs] == [None] * 3
    assert await pipeline.rows(COMMITS) == [(["A"],), (["B", "C"],)]


@pytest.mark.parametrize("subjects", [("A", "Bad", "B"), ("A", "B", "Bad")])
async def test_a_bad_mail_costs_those_that_share_its_commit_nothing(pipeline, held_up, subjects):
    await pipeline.rows("ALTER TABLE newsletters ADD CHECK (subject <> 'Bad')")

    async with held_up(*subjects) as jobs:
        pass

    assert [job.result() for job in jobs] == [30 if subject == "Bad" else None for subject in subjects]
    assert await pipeline.rows(COMMITS) == [(["A"],), (["B"],)]


async def test_waiting_for_the_library_does_not_count_against_a_mail(pipeline, held_up, monkeypatch):
    monkeypatch.setattr("inbound.process.commit.STATEMENT_SECONDS", 0.5)

    async with held_up("A") as [job]:
        await eventually(
            lambda: pipeline.count(f"{WAITING_FOR_THE_LIBRARY} AND now() - query_start > '0.6 s'")
        )

    assert job.result() is None


async def test_nor_does_waiting_for_a_locked_table(pipeline, monkeypatch):
    monkeypatch.setattr("inbound.process.commit.STATEMENT_SECONDS", 0.6)
    intake_id = await pipeline.accept(newsletter("A"))

    async with pipeline.pool.connection() as connection, connection.transaction():
        await connection.execute("LOCK TABLE newsletters IN SHARE MODE")
        assert await pipeline.attempt(intake_id) == OUTAGE_RETRY_SECONDS

    assert await pipeline.value("SELECT failed_attempts FROM inbound_intake") == 0


async def test_a_job_that_is_stopped_while_it_waits_is_left_out(pipeline, held_up):
    async with held_up(*"ABCD") as jobs:
        jobs[1].cancel()

    assert await pipeline.rows(COMMITS) == [(["A"],), (["C", "D"],)]


async def test_the_next_job_stores_the_mail_of_a_commit_whose_job_is_stopped(pipeline, held_up):
    async with held_up(*"ABC") as jobs:
        jobs[0].cancel()
        await asyncio.wait(jobs[:1])

    assert await pipeline.rows(COMMITS) == [(["B", "C"],)]
