"""Events, written in the transaction of the change that they report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from psycopg.rows import class_row
from psycopg.types.json import Json

from inbound.db.pool import Connection
from inbound.db.rows import columns
from inbound.events.deliveries import receiver_ids

EventType = Literal[
    "newsletter.received", "newsletter.flagged", "newsletter.held", "intake.failed", "link.decided"
]

_READ = "SELECT id, type, created_at AS timestamp, data FROM events"


@dataclass(frozen=True, slots=True)
class Event:
    """As JSON, this is both an item of the API's list and the body of a webhook."""

    id: int
    type: EventType
    timestamp: datetime
    data: dict[str, Any]


@dataclass(frozen=True, slots=True)
class NewEvent:
    type: EventType
    data: Mapping[str, object]
    newsletter_id: int | None = None  # it is deleted with this mail
    deliver: bool = True


async def publish(
    connection: Connection, type: EventType, data: Mapping[str, object], webhook_urls: Sequence[str]
) -> None:
    await publish_all(connection, [NewEvent(type, data)], webhook_urls)


async def publish_all(
    connection: Connection, events: Sequence[NewEvent], webhook_urls: Sequence[str]
) -> None:
    """Call this last in a transaction: readers see no later event until that ends."""
    if not events:
        return
    cursor = await connection.execute(
        """INSERT INTO events (type, data, newsletter_id)
           SELECT * FROM unnest(%b::text[], %b::json[], %b::bigint[]) RETURNING id""",
        columns((event.type, Json(event.data), event.newsletter_id) for event in events),
    )
    if webhook_urls:
        ids = sorted(event_id for (event_id,) in await cursor.fetchall())
        owed = [event_id for event_id, event in zip(ids, events, strict=True) if event.deliver]
        await connection.execute(
            """INSERT INTO deliveries (event_id, receiver)
               SELECT * FROM unnest(%s::bigint[]) event_id, unnest(%s::text[]) receiver""",
            [owed, receiver_ids(webhook_urls)],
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
