"""Events, written in the transaction of the change that they report."""

from collections.abc import Mapping, Sequence
from typing import Literal

from psycopg.types.json import Json

from inbound.db.pool import Connection

EventType = Literal["newsletter.received", "newsletter.flagged", "newsletter.held", "intake.failed"]


async def publish(
    connection: Connection, type: EventType, data: Mapping[str, object], webhook_urls: Sequence[str]
) -> None:
    await connection.execute("INSERT INTO events (type, data) VALUES (%s, %s)", [type, Json(data)])
