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

_ADD = "INSERT INTO events (type, data) VALUES (%s, %s)"
_ADD_WITH_DELIVERIES = f"""
    WITH event AS ({_ADD} RETURNING id)
    INSERT INTO deliveries (event_id, receiver) SELECT id, unnest(%s::text[]) FROM event"""
_READ = "SELECT id, type, created_at AS timestamp, data FROM events"


@dataclass(frozen=True, slots=True)
class Event:
    """As JSON, this is both an item of the API's list and the body of a webhook."""

    id: int
    type: EventType
    timestamp: datetime
    data: dict[str, Any]


async def publish(
    connection: Connection, type: EventType, data: Mapping[str, object], webhook_urls: Sequence[str]
) -> None:
    """Call this last in a transaction: readers see no later event until that ends."""
    if webhook_urls:
        await connection.execute(_ADD_WITH_DELIVERIES, [type, Json(data), receiver_ids(webhook_urls)])
    else:
        await connection.execute(_ADD, [type, Json(data)])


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
