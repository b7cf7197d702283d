"""What the rest of inbound needs of Procrastinate's tables, and its API does not give.

No other package names them.
"""

from inbound.db.pool import Connection
from inbound.db.statistics import refresh_if_outgrown
from inbound.jobs.rescue import SILENT_WORKER_SECONDS

TABLE_PREFIX = "procrastinate_"
JOBS_TABLE = "procrastinate_jobs"
# All that it takes to enqueue a job again. With no status, one that was running comes back as waiting.
JOB_COLUMNS = ["id", "queue_name", "task_name", "priority", "lock", "args", "scheduled_at", "attempts"]
IS_UNFINISHED = "status IN ('todo', 'doing')"

ENQUEUE_TIMES = "SELECT job_id, at FROM procrastinate_events WHERE type = 'deferred'"
LIVE_WORKERS = f"""SELECT id FROM procrastinate_workers
                   WHERE last_heartbeat > now() - interval '{SILENT_WORKER_SECONDS} s'"""


async def refresh_outgrown_statistics(connection: Connection) -> None:
    """With statistics from an empty queue, every fetch reads the whole backlog until autovacuum comes by."""
    cursor = await connection.execute(
        """SELECT (SELECT count(*) FROM procrastinate_jobs), reltuples
           FROM pg_class WHERE oid = 'procrastinate_jobs'::regclass"""
    )
    [(rows, last_counted)] = await cursor.fetchall()
    await refresh_if_outgrown(connection, JOBS_TABLE, rows, last_counted)
