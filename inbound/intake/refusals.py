"""The record of mail that an entrance turned away, so that the reader hears of it."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import groupby

import psycopg
import structlog
from psycopg.rows import class_row

from inbound.db.pool import Connection, Pool
from inbound.errors import Reason, describe
from inbound.mail import headers
from inbound.text.clean import printable

# For each entrance and reason, so that a flood at one cannot push out the record of another.
MAX_SENDERS_KEPT = 50
MAX_SENDERS_NAMED = 5
MAX_SENDER_LENGTH = 254
RECORD_SECONDS = 5
# Mail that is over the rate comes again by itself. The rest is lost unless the reader acts.
_REPORTED_FOR = {
    Reason.TOO_LARGE: timedelta(days=14),
    Reason.RATE_LIMITED: timedelta(days=1),
    Reason.NO_MESSAGE: timedelta(days=14),
}

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Refused:
    entrance: str
    reason: str
    sender: str
    times: int
    largest_bytes: int | None
    last_at: datetime


def sender_of(start: bytes, envelope_sender: str | None = None) -> str:
    """Who sent the message that begins like this, or "". Its From says more than a bounce address."""
    author = headers.mailbox(headers.split(start).get("from"))
    return printable((author.address if author else envelope_sender or "")[:MAX_SENDER_LENGTH])


async def record(pool: Pool, entrance: str, reason: Reason, sender: str, size: int | None = None) -> None:
    """Keep a refusal if it is of a kind that is reported. A failure here never changes the answer."""
    if reason not in _REPORTED_FOR:
        return
    values = {"entrance": entrance, "reason": reason.value, "sender": sender, "kept": MAX_SENDERS_KEPT}
    try:
        async with asyncio.timeout(RECORD_SECONDS), pool.connection() as connection:
            await connection.execute(
                """DELETE FROM refusals WHERE entrance = %(entrance)s AND reason = %(reason)s
                   AND (last_at < now() - %(age)s OR sender IN (
                       SELECT sender FROM refusals
                       WHERE entrance = %(entrance)s AND reason = %(reason)s AND sender <> %(sender)s
                       ORDER BY last_at DESC OFFSET %(kept)s - 1))""",
                values | {"age": _REPORTED_FOR[reason]},
            )
            await connection.execute(
                """INSERT INTO refusals (entrance, reason, sender, largest_bytes)
                   VALUES (%(entrance)s, %(reason)s, %(sender)s, %(size)s)
                   ON CONFLICT (entrance, reason, sender) DO UPDATE
                   SET times = refusals.times + 1, last_at = now(),
                       largest_bytes = greatest(refusals.largest_bytes, excluded.largest_bytes)""",
                values | {"size": size and min(size, 2**63 - 1)},  # a client may declare any size
            )
    except (psycopg.Error, TimeoutError) as error:
        log.warning("intake.refusal_not_recorded", error=describe(error))


async def refusal_problems(connection: Connection) -> list[str]:
    """What was refused lately, in a sentence or two for each reason and entrance."""
    cursor = connection.cursor(row_factory=class_row(Refused))
    await cursor.execute(
        """SELECT entrance, reason, sender, times, largest_bytes, last_at FROM refusals
           ORDER BY reason DESC, entrance, last_at DESC"""
    )
    now = datetime.now(UTC)
    recent = [row async for row in cursor if now - row.last_at < _REPORTED_FOR[Reason(row.reason)]]
    return [_in_words(list(rows)) for _, rows in groupby(recent, lambda row: (row.reason, row.entrance))]


async def dismiss_refusals(connection: Connection) -> None:
    await connection.execute("DELETE FROM refusals")


def _in_words(rows: list[Refused]) -> str:
    latest, times = rows[0], sum(row.times for row in rows)
    senders = [row.sender or "an unknown sender" for row in rows[:MAX_SENDERS_NAMED]]
    others = f" and {len(rows) - len(senders)} more" if len(rows) > len(senders) else ""
    largest = max(row.largest_bytes or 0 for row in rows)
    why, remedy = {
        Reason.TOO_LARGE: (
            "as too large",
            f"Raise INBOUND_MAX_BODY_BYTES{f' to {largest}' if largest else ''} and have it sent again.",
        ),
        Reason.RATE_LIMITED: (
            "as over the rate limit",
            "A mail server tries again by itself; raise INBOUND_RATE_LIMIT if this goes on.",
        ),
        Reason.NO_MESSAGE: (
            "because the request did not hold the raw message",
            "Have the provider send raw MIME.",
        ),
    }[Reason(latest.reason)]
    return (
        f"Mail from {', '.join(senders)}{others} was refused {why} ({latest.entrance}, "
        f"{'once, at' if times == 1 else f'{times:,} times, last at'} "
        f"{latest.last_at.astimezone(UTC):%Y-%m-%d %H:%M} UTC). {remedy}"
    )
