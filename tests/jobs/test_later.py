import asyncio
import time

import pytest

from inbound.jobs import later
from inbound.jobs.kinds import FEATURES, LATER, LIVE, JobKind
from inbound.jobs.later import enqueue_once, let_finish, run_in_chunks, run_while_wanted
from inbound.worker import app
from tests.support.mails import newsletter

TIDY = JobKind("tidy", "maintenance", LATER)
WAITING = "procrastinate_jobs WHERE task_name = 'tidy' AND status = 'todo'"
FETCH = "SELECT (procrastinate_fetch_job_v2(NULL, NULL)).id"


@pytest.fixture(autouse=True)
def standing_back_since(monkeypatch):
    monkeypatch.setattr(later, "_standing_back_since", since := {})
    return since


def chunks(left):
    async def do_chunk():
        left.pop()
        return bool(left)

    return do_chunk


async def test_one_job_waits_and_does_not_start_before_its_work_is_committed(pipeline):
    async with pipeline.pool.connection() as connection:
        await enqueue_once(connection, TIDY)
        async with connection.transaction():
            await enqueue_once(connection, TIDY)
            assert await pipeline.value(FETCH) is None
        assert await pipeline.count(WAITING) == 1
        assert await pipeline.value(FETCH)

        await enqueue_once(connection, TIDY)
    assert await pipeline.count(WAITING) == 1
    assert await pipeline.value(FETCH) is None  # the first is still running


async def test_a_job_that_is_enqueued_during_the_work_is_done_at_once(pipeline):
    left = [1, 2]

    async def work():
        left.pop()
        if left:
            async with pipeline.pool.connection() as connection:
                await enqueue_once(connection, TIDY)

    await run_while_wanted(pipeline.pool, TIDY, work)
    assert (left, await pipeline.count(WAITING)) == ([], 0)


async def test_all_chunks_are_done_and_no_job_is_left(pipeline):
    left = [1, 2, 3]
    await run_in_chunks(pipeline.pool, TIDY, chunks(left))

    assert (left, await pipeline.count(WAITING)) == ([], 0)


@pytest.mark.parametrize(
    ("waiting", "age", "stands_back"), [(True, "1 h", True), (False, "-1 h", True), (False, "1 h", False)]
)
async def test_it_stands_back_while_mail_waits_or_has_just_come(pipeline, waiting, age, stands_back):
    left = [1]
    await pipeline.accept(newsletter())
    await pipeline.rows("UPDATE inbound_intake SET accepted_at = now() - %s::interval", age)
    await pipeline.rows("DELETE FROM procrastinate_jobs WHERE NOT %s", waiting)
    await run_in_chunks(pipeline.pool, TIDY, chunks(left))

    assert len(left) == await pipeline.count(WAITING) == stands_back


async def test_mail_that_never_pauses_lets_one_chunk_through_now_and_then(pipeline, standing_back_since):
    left = [1, 2, 3]
    await pipeline.accept(newsletter())
    await run_in_chunks(pipeline.pool, TIDY, chunks(left))
    assert left == [1, 2, 3]

    standing_back_since[TIDY] -= later.MAX_STAND_BACK_SECONDS
    await run_in_chunks(pipeline.pool, TIDY, chunks(left))
    assert (left, await pipeline.count(WAITING)) == ([1, 2], 1)


def test_the_scheduled_run_goes_ahead_of_a_backlog():
    scheduled = app.periodic_registry.periodic_tasks[FEATURES.task, ""]
    assert scheduled.task.configure(**scheduled.configure_kwargs).job.priority > LIVE


async def test_letting_a_job_finish_waits_while_it_runs_but_not_for_ever(pipeline, monkeypatch):
    async with pipeline.pool.connection() as connection:
        await enqueue_once(connection, TIDY)
    await asyncio.wait_for(let_finish(pipeline.pool, TIDY), later.WORK_SECONDS / 2)  # it has not started

    await pipeline.value(FETCH)
    monkeypatch.setattr(later, "WORK_SECONDS", 0.3)
    began = time.monotonic()
    await asyncio.wait_for(let_finish(pipeline.pool, TIDY), 10)
    assert time.monotonic() - began >= 0.3
