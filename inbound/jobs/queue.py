"""Enqueueing, on the caller's connection and so inside its transaction."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from procrastinate import PsycopgConnector
from procrastinate.exceptions import ConnectorException
from procrastinate.jobs import Job
from procrastinate.manager import JobManager

from inbound.db.pool import Connection
from inbound.jobs.kinds import JobKind


def new_job(kind: JobKind, delay: float = 0, lock: str | None = None, **arguments: int) -> Job:
    return Job(
        task_name=kind.task,
        queue=kind.queue,
        priority=kind.priority,
        task_kwargs={**arguments},
        scheduled_at=datetime.now(UTC) + timedelta(seconds=delay) if delay else None,
        lock=lock,
        queueing_lock=None,
    )


async def defer(connection: Connection, jobs: Sequence[Job]) -> list[int | None]:
    """Returns the jobs' ids."""
    try:
        deferred = await JobManager(PsycopgConnector()).batch_defer_jobs_async([*jobs], connection)
    except ConnectorException as error:
        raise error.__cause__ or error from None  # psycopg's own, by which callers tell an outage
    return [job.id for job in deferred]


async def is_unfinished(connection: Connection, kinds: Sequence[JobKind]) -> bool:
    """Whether a job of one of these kinds is waiting or running."""
    cursor = await connection.execute(
        "SELECT FROM procrastinate_jobs WHERE task_name = ANY(%s) AND status IN ('todo', 'doing') LIMIT 1",
        [[kind.task for kind in kinds]],
    )
    return bool(cursor.rowcount)
