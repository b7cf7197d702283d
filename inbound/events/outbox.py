"""Events, written in the transaction of the change that they report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from psycopg.rows import class_row
from psycopg.types.json import Json

from inbound.db.pool import Connection
from inbound.events.deliveries import receiver_ids

EventType = Literal["newsletter.received", "newsletter.flagged", "newsletter.held", "intake.failed"]

_READ = "SELECT id, type, created_at AS timestamp, data FROM events"


@dataclass(frozen=True, slots=True)
class Event:
    """As JSON, this is both an item of the API's list and the body of a webhook."""

    id: int
    type: EventType
    timestamp: datetime
    data: dict[str, Any]


def publishing(events: str, receivers: str) -> str:
    """Parts of a WITH that write the (type, data) rows of a query, and owe each to an array of receivers."""
    return f"""
        event AS (INSERT INTO events (type, data) {events} RETURNING id),
        delivery AS (INSERT INTO deliveries (event_id, receiver) SELECT id, unnest({receivers}) FROM event)"""


async def publish(
    connection: Connection, type: EventType, data: Mapping[str, object], webhook_urls: Sequence[str]
) -> None:
    """Call this last in a transaction: readers see no later event until that ends."""
    await connection.execute(
        f"WITH {publishing('VALUES (%s, %s)', '%s::text[]')} SELECT",
        [type, Json(data), receiver_ids(webhook_urls)],
    )


async def events_after(connection: Connection, after: int, limit: int) -> list[Event]:
    """The next events by id, stopping short of any gap that an open transaction may yet fill."""
    # A statement of its own, so that the events are read from a later snapshot.
    [(settled,)] = await (await connection.execute("SELECT settled_event_id()")).fetchall()
    cursor = connection.cursor(row_factory=class_row(Event))
    await cursor.execute(f"{_READ} WHERE id > %s AND id <= %s ORDER BY id LIMIT %s", [after, settled, limit])
    return await cursor.fetchall()


async def events_by_id(connection: Connection, ids: Sequence[int]) -> list[Event]:
    cursor = connection.cursor(row_factory=class_row(Event))
    await cursor.execute(f"{_READ} WHERE id = ANY(%s) ORDER BY id", [list(ids)])
    return await cursor.fetchall()
