"""Enqueueing, on the caller's connection and so inside its transaction."""

from datetime import datetime

from psycopg.types.json import Jsonb

from inbound.db.pool import Connection
from inbound.jobs.kinds import JobKind


async def enqueue(
    connection: Connection, kind: JobKind, run_at: datetime | None = None, **arguments: int | str
) -> None:
    await connection.execute(
        "SELECT enqueue_job(%s, %s, %s, %s, %s)",
        [kind.queue, kind.task, kind.priority, Jsonb(arguments), run_at],
    )
