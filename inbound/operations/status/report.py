"""The pipeline's health, as every process sees it, and what in it needs a person."""

from dataclasses import dataclass
from datetime import timedelta

from psycopg.rows import class_row

from inbound.db.counters import totals
from inbound.db.pool import Connection
from inbound.intake.imap.mailboxes import mailbox_problems
from inbound.jobs.rescue import SILENT_WORKER_SECONDS
from inbound.operations.status.counts import StageTime, outcomes, stage_times

MAIL_PATIENCE = timedelta(minutes=10)
DELIVERY_PATIENCE = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Status:
    accepts: dict[str, int]  # by outcome: new, duplicate, or the reason for a refusal
    attempts: dict[str, int]  # by outcome: processed, noop, retried, failed
    stages: tuple[StageTime, ...]
    queue_depth: int  # accepted mail that is not yet processed, retries included
    oldest_wait_seconds: float  # 0 when nothing waits
    dead_letters: int
    held: int
    live_workers: int
    owed_deliveries: int
    given_up_deliveries: int
    problems: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class _Gauges:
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
_FIRST_IN_LINE = """
    SELECT coalesce((SELECT min(at) FROM procrastinate_events WHERE job_id = process_job_id), accepted_at)
    FROM (SELECT process_job_id, accepted_at FROM inbound_intake
          WHERE status = 'accepted' AND failed_attempts = 0 AND imported = {}
          ORDER BY process_job_id LIMIT 1) first"""

_GAUGES = f"""
    SELECT queue_depth, greatest(now() - oldest, '0') AS oldest_wait, dead_letters,
           (SELECT count(*) FROM newsletters WHERE verdict = 'held') AS held,
           (SELECT count(*) FROM procrastinate_workers
            WHERE last_heartbeat > now() - make_interval(secs => %s)) AS live_workers,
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


async def read_status(connection: Connection) -> Status:
    cursor = connection.cursor(row_factory=class_row(_Gauges))
    [gauges] = await (await cursor.execute(_GAUGES, [SILENT_WORKER_SECONDS])).fetchall()
    counted = await totals(connection)
    return Status(
        accepts=outcomes(counted, "accepts"),
        attempts=outcomes(counted, "attempts"),
        stages=stage_times(counted),
        queue_depth=gauges.queue_depth,
        oldest_wait_seconds=gauges.oldest_wait.total_seconds(),
        dead_letters=gauges.dead_letters,
        held=gauges.held,
        live_workers=gauges.live_workers,
        owed_deliveries=gauges.owed_deliveries,
        given_up_deliveries=gauges.given_up_deliveries,
        problems=(*_problems(gauges), *await mailbox_problems(connection)),
    )


def _problems(gauges: _Gauges) -> list[str]:
    problems = []
    mail_wait = max(gauges.live_mail_wait or timedelta(), gauges.import_wait or timedelta())
    if not gauges.live_workers:
        problems.append("No worker is running. Start `inbound up`, or a worker.")
    elif mail_wait > MAIL_PATIENCE:
        problems.append(
            f"Mail has waited {mail_wait // timedelta(minutes=1)} minutes for a worker. "
            "Read the workers' logs, or add workers."
        )
    if gauges.dead_letters:
        problems.append(
            f"{_counted(gauges.dead_letters, 'mail', 'mails')} could not be processed. "
            "See `inbound failed`, then `inbound retry` or `inbound dismiss`."
        )
    if gauges.given_up_deliveries:
        problems.append(
            f"Gave up on {_counted(gauges.given_up_deliveries, 'webhook delivery', 'webhook deliveries')}. "
            "See `inbound webhooks`, then `inbound webhooks resend`."
        )
    if gauges.delivery_wait and gauges.delivery_wait > DELIVERY_PATIENCE:
        problems.append("A webhook delivery has been owed for over an hour. See `inbound webhooks`.")
    return problems


def _counted(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"
