"""The webhook queue: one row for each event that a receiver has yet to take."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from psycopg.rows import class_row

from inbound.db.pool import Connection

# The schedule that Standard Webhooks suggests: ten attempts over a little more than three days.
RETRY_SECONDS = (5, 300, 1800, *(hours * 3600 for hours in (2, 5, 10, 14, 20, 24)))

# Spreads out the retries of events that failed together.
JITTER = 0.1

_CHOSEN = "(%(events)s::bigint[] IS NULL OR event_id = ANY(%(events)s))"


@dataclass(frozen=True, slots=True)
class Delivery:
    event_id: int
    type: str
    receiver: str
    failed_attempts: int
    error: str | None
    due_at: datetime | None  # None once given up


def receiver_id(url: str) -> str:
    """What stands for a URL in the database and in logs, since the URL may hold a secret."""
    return hashlib.sha256(url.encode()).hexdigest()[:12]


def receiver_ids(urls: Sequence[str]) -> list[str]:
    return sorted(set(map(receiver_id, urls)))


async def pause(connection: Connection, receiver: str, seconds: float | None) -> None:
    """Send the receiver nothing for so long; with None, until the owner resends."""
    await connection.execute(
        """INSERT INTO paused_receivers AS known VALUES (%s, now() + make_interval(secs => %s))
           ON CONFLICT (receiver) DO UPDATE SET paused_until = excluded.paused_until
           WHERE known.paused_until IS NOT NULL""",
        [receiver, seconds],
    )


async def is_owed(connection: Connection, receiver: str) -> bool:
    query = "SELECT FROM deliveries WHERE receiver = %s AND due_at IS NOT NULL LIMIT 1"
    return bool((await connection.execute(query, [receiver])).rowcount)


async def give_up_if_gone(connection: Connection, receiver: str) -> list[int]:
    """What a receiver is owed after it answered 410 is given up unsent. Returns those events."""
    cursor = await connection.execute(
        """UPDATE deliveries SET due_at = NULL, error = 'HTTP 410'
           WHERE receiver = %(receiver)s AND due_at IS NOT NULL AND EXISTS (
               SELECT FROM paused_receivers WHERE receiver = %(receiver)s AND paused_until IS NULL)
           RETURNING event_id""",
        {"receiver": receiver},
    )
    return [event_id async for (event_id,) in cursor]


async def claim(connection: Connection, receiver: str, limit: int, lease_seconds: float) -> list[int]:
    """Take the events that are due. They fall due again by themselves if nobody reports back."""
    cursor = await connection.execute(
        """UPDATE deliveries SET due_at = now() + make_interval(secs => %(lease)s)
           WHERE receiver = %(receiver)s AND event_id = ANY(ARRAY(
               SELECT event_id FROM deliveries WHERE receiver = %(receiver)s AND due_at <= now()
               ORDER BY due_at, event_id LIMIT %(limit)s FOR UPDATE SKIP LOCKED))
             AND NOT EXISTS (SELECT FROM paused_receivers
                             WHERE receiver = %(receiver)s AND coalesce(paused_until > now(), true))
           RETURNING event_id""",
        {"receiver": receiver, "limit": limit, "lease": lease_seconds},
    )
    return [event_id async for (event_id,) in cursor]


async def settle(connection: Connection, receiver: str, errors: Mapping[int, str | None]) -> list[int]:
    """Record each event's error, or None if it was taken. Returns the events that are now given up."""
    cursor = await connection.execute(
        """WITH outcome AS (
               SELECT * FROM unnest(%(events)s::bigint[], %(errors)s::text[]) AS outcome (id, cause)
           ), taken AS (
               DELETE FROM deliveries USING outcome
               WHERE receiver = %(receiver)s AND event_id = id AND cause IS NULL
           )
           -- Past the end of the schedule the delay is null, and so is due_at.
           UPDATE deliveries SET failed_attempts = failed_attempts + 1, error = cause,
               due_at = now() + make_interval(
                   secs => (%(delays)s::float8[])[failed_attempts + 1] * (1 + %(jitter)s * random()))
           FROM outcome WHERE receiver = %(receiver)s AND event_id = id AND cause IS NOT NULL
           RETURNING event_id, due_at IS NULL""",
        {
            "receiver": receiver,
            "events": list(errors),
            "errors": list(errors.values()),
            "delays": list(RETRY_SECONDS),
            "jitter": JITTER,
        },
    )
    return [event_id async for event_id, given_up in cursor if given_up]


async def undelivered(connection: Connection) -> list[Delivery]:
    cursor = connection.cursor(row_factory=class_row(Delivery))
    await cursor.execute(
        """SELECT event_id, type, receiver, failed_attempts, error,
                  CASE WHEN paused_until > due_at THEN paused_until ELSE due_at END AS due_at
           FROM deliveries JOIN events ON id = event_id LEFT JOIN paused_receivers USING (receiver)
           ORDER BY event_id, receiver"""
    )
    return await cursor.fetchall()


async def resend(connection: Connection, event_ids: list[int] | None, urls: Sequence[str]) -> set[int]:
    """Start the schedule again for these events, or all for None. Returns those that it found.

    What was meant for a URL that is not among `urls` goes to all of them: its receiver has moved.
    """
    assert urls, "the events would be dropped"
    await connection.execute("DELETE FROM paused_receivers")
    cursor = await connection.execute(
        f"""WITH chosen AS (
                SELECT event_id, receiver, receiver = ANY(%(set)s) AS still_set
                FROM deliveries WHERE {_CHOSEN}
            ), moved AS (
                DELETE FROM deliveries WHERE {_CHOSEN} AND receiver <> ALL(%(set)s)
            )
            INSERT INTO deliveries (event_id, receiver)
            SELECT DISTINCT event_id, target FROM chosen, unnest(%(set)s::text[]) target
            WHERE target = receiver OR NOT still_set
            ON CONFLICT (event_id, receiver) DO UPDATE
            SET queued_at = now(), due_at = now(), failed_attempts = 0, error = NULL
            RETURNING event_id""",
        {"events": event_ids, "set": receiver_ids(urls)},
    )
    return {event_id async for (event_id,) in cursor}


async def drop(connection: Connection, event_ids: list[int] | None) -> set[int]:
    """Stop trying to deliver these events, or all for None. Returns those that it found."""
    cursor = await connection.execute(
        f"DELETE FROM deliveries WHERE {_CHOSEN} RETURNING event_id", {"events": event_ids}
    )
    return {event_id async for (event_id,) in cursor}
