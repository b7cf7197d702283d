"""Finding jobs that no worker will finish, and putting them back in the queue."""

from dataclasses import dataclass

from psycopg.rows import class_row

from inbound.db.pool import Connection
from inbound.jobs.kinds import TIME_LIMIT_SECONDS

HEARTBEAT_SECONDS = 5
SILENT_WORKER_SECONDS = 30
# A job whose completion could not be written stays `doing` under a live worker.
OVERDUE_SECONDS = TIME_LIMIT_SECONDS + 20


@dataclass(frozen=True, slots=True)
class RescuedJob:
    id: int
    lost_to_restart: bool  # the database restarted under it, which is no fault of the job


async def rescue_stalled_jobs(connection: Connection) -> list[RescuedJob]:
    cursor = connection.cursor(row_factory=class_row(RescuedJob))
    await cursor.execute(
        """SELECT job.id, coalesce(started.at < pg_postmaster_start_time(), false) AS lost_to_restart
           FROM procrastinate_jobs job
           LEFT JOIN procrastinate_workers worker ON worker.id = job.worker_id,
           LATERAL (SELECT max(at) AS at FROM procrastinate_events
                    WHERE job_id = job.id AND type = 'started') started
           WHERE job.status = 'doing' AND (
               worker.id IS NULL
               OR worker.last_heartbeat < now() - make_interval(secs => %s)
               OR started.at < greatest(now() - make_interval(secs => %s), pg_postmaster_start_time()))
           FOR UPDATE OF job SKIP LOCKED""",
        [SILENT_WORKER_SECONDS, OVERDUE_SECONDS],
    )
    jobs = await cursor.fetchall()
    await connection.execute(
        "SELECT procrastinate_retry_job_v2(id, now(), NULL, NULL, NULL) FROM unnest(%s::bigint[]) id",
        [[job.id for job in jobs]],
    )
    return jobs
