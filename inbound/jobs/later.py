"""Later jobs: work that can wait until mail is on the list.

Such a job has no arguments. It finds its work by query, a chunk at a time, so one waiting job stands for
any amount of work. Only one of a kind runs at a time, across all workers.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable

from inbound.db.pool import Connection, Pool
from inbound.jobs.kinds import LATER, PROCESS, TIME_LIMIT_SECONDS, JobKind
from inbound.jobs.queue import defer, new_job

STAND_BACK_SECONDS = 2.0
QUIET_SECONDS = 1.5  # a shorter gap is a lull in a flood, and not its end
# Then the job hands over to a new one, so that a worker that is asked to stop does not wait long.
WORK_SECONDS = 3.0
# Mail that never pauses must not hold the work up for ever. After so long, one chunk is done in spite of it.
MAX_STAND_BACK_SECONDS = 30.0

_standing_back_since: dict[JobKind, float] = {}


async def enqueue_once(connection: Connection, kind: JobKind, delay: float = 0) -> None:
    """Enqueue a later job in the caller's transaction, unless one is waiting."""
    # The row lock keeps workers off the waiting job until the caller's work is there for it to find.
    waiting = await connection.execute(
        """SELECT FROM procrastinate_jobs WHERE queue_name = %s AND task_name = %s AND status = 'todo'
           LIMIT 1 FOR KEY SHARE SKIP LOCKED""",
        [kind.queue, kind.task],
    )
    if not waiting.rowcount:
        await defer(connection, [new_job(kind, delay, lock=kind.task)])


async def mail_is_flowing(connection: Connection) -> bool:
    """Whether any mail waits for its first attempt, or the latest has only just gone through."""
    cursor = await connection.execute(
        """SELECT EXISTS (SELECT FROM procrastinate_jobs
                          WHERE status = 'todo' AND priority > %s AND task_name = %s AND attempts = 0)
               OR (SELECT coalesce(processed_at, accepted_at) > now() - make_interval(secs => %s)
                   FROM inbound_intake ORDER BY id DESC LIMIT 1)""",
        [LATER, PROCESS.task, QUIET_SECONDS],
    )
    return await cursor.fetchone() == (True,)


async def run_in_chunks(pool: Pool, kind: JobKind, do_chunk: Callable[[], Awaitable[bool]]) -> None:
    """Run a later job. `do_chunk` does a little work, and says whether there may be more."""
    deadline = time.monotonic() + WORK_SECONDS
    while True:
        async with pool.connection() as connection:
            if not await mail_is_flowing(connection):
                _standing_back_since.pop(kind, None)
            elif not _has_stood_back_enough(kind):
                return await enqueue_once(connection, kind, STAND_BACK_SECONDS)
            if time.monotonic() > deadline:
                return await enqueue_once(connection, kind)
        if not await do_chunk():
            return None


async def run_while_wanted(pool: Pool, kind: JobKind, work: Callable[[], Awaitable[None]]) -> None:
    """Also does the work of a job that is enqueued meanwhile, which would wait for the worker's next poll."""
    deadline = time.monotonic() + TIME_LIMIT_SECONDS / 3
    await work()
    while time.monotonic() < deadline:
        async with pool.connection() as connection:
            taken = await connection.execute(
                """DELETE FROM procrastinate_jobs WHERE id IN (
                       SELECT id FROM procrastinate_jobs WHERE queue_name = %s AND task_name = %s
                       AND status = 'todo' FOR UPDATE SKIP LOCKED)""",
                [kind.queue, kind.task],
            )
        if not taken.rowcount:
            return
        await work()


async def let_finish(pool: Pool, kind: JobKind) -> None:
    """Wait, though not for long, while a job of this kind runs."""
    deadline = time.monotonic() + WORK_SECONDS
    while time.monotonic() < deadline:
        async with pool.connection() as connection:
            running = await connection.execute(
                "SELECT FROM procrastinate_jobs WHERE status = 'doing' AND task_name = %s", [kind.task]
            )
        if not running.rowcount:
            return
        await asyncio.sleep(0.1)


def _has_stood_back_enough(kind: JobKind) -> bool:
    now = time.monotonic()
    if enough := now - _standing_back_since.setdefault(kind, now) >= MAX_STAND_BACK_SECONDS:
        del _standing_back_since[kind]
    return enough
