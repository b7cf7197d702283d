"""How much waits in each queue, and for how long."""

from dataclasses import dataclass
from datetime import timedelta

from psycopg.rows import class_row

from inbound.db.pool import Connection
from inbound.jobs.tables import ENQUEUE_TIMES, LIVE_WORKERS


@dataclass(frozen=True, slots=True)
class Gauges:
    queue_depth: int
    oldest_wait: timedelta
    dead_letters: int
    held: int
    live_workers: int
    owed_deliveries: int
    given_up_deliveries: int
    live_mail_wait: timedelta | None
    import_wait: timedelta | None
    delivery_wait: timedelta | None


# How long the first in line has waited for its first attempt. The job's age counts and not the
# mail's, since a dead letter that is retried has only just joined the line.
_FIRST_IN_LINE = f"""
    SELECT coalesce((SELECT min(at) FROM ({ENQUEUE_TIMES}) job WHERE job_id = process_job_id),
                    accepted_at)
    FROM (SELECT process_job_id, accepted_at FROM inbound_intake
          WHERE status = 'accepted' AND failed_attempts = 0 AND imported = {{}}
          ORDER BY process_job_id LIMIT 1) first"""

_GAUGES = f"""
    SELECT queue_depth, greatest(now() - oldest, '0') AS oldest_wait, dead_letters,
           (SELECT count(*) FROM newsletters WHERE verdict = 'held') AS held,
           (SELECT count(*) FROM ({LIVE_WORKERS}) worker) AS live_workers,
           owed_deliveries, given_up_deliveries, now() - oldest_owed AS delivery_wait,
           now() - ({_FIRST_IN_LINE.format("false")}) AS live_mail_wait,
           -- An import may be as long as it likes while it moves.
           (SELECT now() - greatest(since, last_processed)
            FROM ({_FIRST_IN_LINE.format("true")}) line (since)) AS import_wait
    FROM (SELECT count(*) FILTER (WHERE status = 'accepted') AS queue_depth,
                 min(accepted_at) FILTER (WHERE status = 'accepted') AS oldest,
                 count(*) FILTER (WHERE status = 'failed' AND NOT dismissed) AS dead_letters,
                 max(processed_at) AS last_processed
          FROM inbound_intake) intake,
         (SELECT count(due_at) AS owed_deliveries, count(*) - count(due_at) AS given_up_deliveries,
                 min(queued_at) FILTER (WHERE due_at IS NOT NULL) AS oldest_owed
          FROM deliveries) webhooks"""


async def read_gauges(connection: Connection) -> Gauges:
    cursor = connection.cursor(row_factory=class_row(Gauges))
    [gauges] = await (await cursor.execute(_GAUGES)).fetchall()
    return gauges
