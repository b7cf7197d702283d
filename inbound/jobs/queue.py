"""Enqueueing, on the caller's connection and so inside its transaction."""

from datetime import datetime

from inbound.db.pool import Connection
from inbound.jobs.kinds import JobKind


async def enqueue(connection: Connection, kind: JobKind, run_at: datetime | None = None) -> None:
    await connection.execute(
        "SELECT enqueue_job(%s, %s, %s, '{}', %s)",
        [kind.queue, kind.task, kind.priority, run_at],
    )


async def refresh_outgrown_statistics(connection: Connection) -> None:
    """With statistics from an empty queue, every fetch reads the whole backlog until autovacuum comes by."""
    cursor = await connection.execute(
        """SELECT (SELECT count(*) FROM procrastinate_jobs) > 4 * reltuples + 200
           FROM pg_class WHERE oid = 'procrastinate_jobs'::regclass"""
    )
    if await cursor.fetchone() == (True,):
        await connection.execute("ANALYZE (SKIP_LOCKED) procrastinate_jobs")
