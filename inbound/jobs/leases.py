"""Doing the work of other waiting jobs.

A leased job stays in the queue, postponed by a few seconds, and cannot be leased again. Whatever becomes of
its holder, it is therefore either deleted with its work done, or comes due and runs by itself.
"""

from collections.abc import Collection

from inbound.db.pool import Connection
from inbound.jobs.kinds import JobKind

LEASE_SECONDS = 10


async def lease(connection: Connection, kind: JobKind, limit: int) -> dict[int, int]:
    """Lease the first in line of the jobs that have never run. Returns their ids by intake id."""
    cursor = await connection.execute(
        """UPDATE procrastinate_jobs SET priority = %s, scheduled_at = now() + make_interval(secs => %s)
           WHERE id = ANY(ARRAY(
               SELECT id FROM procrastinate_jobs
               WHERE status = 'todo' AND priority = %s AND task_name = %s
                 AND attempts = 0 AND scheduled_at IS NULL
               ORDER BY id LIMIT %s FOR UPDATE SKIP LOCKED))
           RETURNING (args->>'intake_id')::bigint, id""",
        [kind.unbatched().priority, LEASE_SECONDS, kind.priority, kind.task, limit],
    )
    return dict(await cursor.fetchall())


async def renew(connection: Connection, job_ids: Collection[int]) -> None:
    await _make_due(connection, job_ids, LEASE_SECONDS)


async def give_back(connection: Connection, job_ids: Collection[int]) -> None:
    await _make_due(connection, job_ids, 0)


async def finish(connection: Connection, job_ids: Collection[int]) -> None:
    """A job whose lease ran out may have started. Its worker will find its work done, and delete it."""
    if job_ids:
        await connection.execute(
            "DELETE FROM procrastinate_jobs WHERE id = ANY(%s::bigint[]) AND status <> 'doing'",
            [list(job_ids)],
        )


async def _make_due(connection: Connection, job_ids: Collection[int], seconds: float) -> None:
    if job_ids:
        await connection.execute(
            """UPDATE procrastinate_jobs SET scheduled_at = now() + make_interval(secs => %s)
               WHERE id = ANY(%s::bigint[]) AND status <> 'doing' AND attempts = 0""",
            [seconds, list(job_ids)],
        )
