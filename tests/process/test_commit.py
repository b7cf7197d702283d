import asyncio
from contextlib import asynccontextmanager

import pytest

from inbound.library.write.locks import lock_library
from inbound.process.commit import Committer
from tests.support.mails import newsletter
from tests.support.processes import eventually

COMMITS = """SELECT array_agg(subject ORDER BY subject) FROM newsletters
             JOIN inbound_intake USING (fingerprint) GROUP BY processed_at ORDER BY processed_at"""


class CountingCommitter(Committer):
    calls = 0

    async def commit(self, *args):
        self.calls += 1
        return await super().commit(*args)


@pytest.fixture
def held_up(pipeline):
    """Starts a job for each subject in one worker, while the library is locked."""
    committer = pipeline.committer = CountingCommitter(pipeline.pool, [])

    async def all_have_asked(jobs):
        return committer.calls == len(jobs)

    @asynccontextmanager
    async def start(*subjects):
        jobs = []
        async with pipeline.pool.connection() as connection, connection.transaction():
            await lock_library(connection)
            for subject in subjects:
                jobs.append(asyncio.create_task(pipeline.attempt(await pipeline.accept(newsletter(subject)))))
                await eventually(lambda: all_have_asked(jobs))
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


async def test_a_job_that_is_stopped_while_it_waits_is_left_out(pipeline, held_up):
    async with held_up(*"ABCD") as jobs:
        jobs[1].cancel()

    assert await pipeline.rows(COMMITS) == [(["A"],), (["C", "D"],)]
