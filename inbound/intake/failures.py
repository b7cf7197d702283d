"""Failed attempts, and the dead letters: intake rows whose status is `failed`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import structlog
from psycopg.rows import class_row

from inbound import metrics
from inbound.db.pool import Connection
from inbound.events.outbox import publish
from inbound.intake.store import give_jobs, job_kind
from inbound.library.originals import original_of_intake
from inbound.mail import headers
from inbound.settings import Settings
from inbound.text.clean import printable

HEAD_BYTES = 64 * 1024
MAX_LABEL_LENGTH = 1000

_CHOSEN = "status = 'failed' AND (%(ids)s::bigint[] IS NULL OR id = ANY(%(ids)s))"

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class DeadLetter:
    id: int
    error: str
    failed_attempts: int
    envelope_sender: str | None
    accepted_at: datetime
    dismissed: bool
    sender: str | None = None  # its From field, which nothing has checked
    subject: str | None = None


async def record_failure(
    connection: Connection, settings: Settings, intake_id: int, cause: str, *, permanent: bool = False
) -> float | None:
    """Count a failed attempt, in the caller's transaction. Returns the wait before the next, if any."""
    delays = () if permanent else settings.retry_delays
    cursor = await connection.execute(
        """UPDATE inbound_intake
           SET failed_attempts = failed_attempts + 1, error = %s,
               status = CASE WHEN failed_attempts < %s THEN 'accepted' ELSE 'failed' END
           WHERE id = %s AND status = 'accepted' RETURNING status, failed_attempts, imported""",
        [cause, len(delays), intake_id],
    )
    if not (row := await cursor.fetchone()):
        return None
    status, attempts, imported = row
    if status == "accepted":
        metrics.count("attempts", "retried")
        log.warning("intake.attempt_failed", intake_id=intake_id, attempt=attempts, error=cause)
        return float(delays[attempts - 1])

    data = {"intake_id": intake_id, "error": cause, "attempts": attempts}
    await publish(connection, "intake.failed", data, () if imported else settings.webhook_urls)
    metrics.count("attempts", "failed")
    log.error("intake.failed", **data)
    return None


async def dead_letters(
    connection: Connection, limit: int | None = None, with_dismissed: bool = True
) -> list[DeadLetter]:
    cursor = connection.cursor(row_factory=class_row(DeadLetter))
    await cursor.execute(
        """SELECT id, coalesce(error, '') AS error, failed_attempts, envelope_sender, accepted_at, dismissed
           FROM inbound_intake WHERE status = 'failed' AND (%s OR NOT dismissed)
           ORDER BY id DESC LIMIT %s""",
        [with_dismissed, limit],
    )
    return await cursor.fetchall()


async def labelled(connection: Connection, letters: Sequence[DeadLetter]) -> list[DeadLetter]:
    """With their senders and subjects. These mails broke the parser, so only a little of each is read."""
    found = []
    for letter in letters:
        header = headers.split(await original_of_intake(connection, letter.id, HEAD_BYTES) or b"")
        texts = (headers.text(header.get(name)[:MAX_LABEL_LENGTH]) for name in ("from", "subject"))
        sender, subject = (text and printable(text) for text in texts)
        found.append(replace(letter, sender=sender, subject=subject))
    return found


async def redrive(connection: Connection, intake_ids: list[int] | None) -> list[int]:
    """Give these dead letters, or all for None, a new job and a full set of attempts."""
    async with connection.transaction():
        cursor = await connection.execute(
            f"""UPDATE inbound_intake
                SET status = 'accepted', failed_attempts = 0, error = NULL, dismissed = false
                WHERE id = ANY(ARRAY(SELECT id FROM inbound_intake WHERE {_CHOSEN} ORDER BY id FOR UPDATE))
                RETURNING id, imported""",
            {"ids": intake_ids},
        )
        kinds = {intake_id: job_kind(imported) for intake_id, imported in sorted(await cursor.fetchall())}
        await give_jobs(connection, kinds)
    return list(kinds)


async def dismiss(connection: Connection, intake_ids: list[int] | None) -> list[int]:
    """Stop counting these dead letters, or all for None, as a problem. They are kept."""
    cursor = await connection.execute(
        f"UPDATE inbound_intake SET dismissed = true WHERE {_CHOSEN} RETURNING id", {"ids": intake_ids}
    )
    return [intake_id async for (intake_id,) in cursor]
