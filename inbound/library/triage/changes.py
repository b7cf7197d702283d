"""The record of what each recent change of status replaced."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from datetime import UTC, datetime, timedelta
from typing import get_args

from inbound.db.pool import Connection
from inbound.db.rows import copy_rows, draw_ids
from inbound.extract.model import Kind
from inbound.library.model import Status
from inbound.library.triage.statuses import LINKS_AT_ONCE, State, story_states

UNDOABLE_FOR = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class RecordedChange:
    id: int
    status: Status
    made_at: datetime
    by_filter: bool

    @property
    def result(self) -> tuple[Status, datetime | None]:
        """The status and decided_at that it gives its links."""
        return self.status, None if self.status == "awaiting" else self.made_at


@dataclass(frozen=True, slots=True)
class Clearing:
    undo: int
    count: int  # of stories
    at: datetime


async def begin_change(connection: Connection, status: Status, by_filter: bool) -> RecordedChange:
    [change_id] = await draw_ids(connection, "changes", 1)
    return RecordedChange(change_id, status, datetime.now(UTC), by_filter)


async def record_replaced(connection: Connection, change: RecordedChange, replaced: Sequence[State]) -> None:
    """Adds to what its earlier parts replaced."""
    await connection.execute(
        """INSERT INTO changes (id, status, made_at, by_filter, stories) VALUES (%s, %s, %s, %s, %s)
           ON CONFLICT (id) DO UPDATE SET stories = changes.stories + excluded.stories""",
        [*astuple(change), len({state.story_id for state in replaced})],
    )
    await copy_rows(
        connection,
        "COPY changed_links (change_id, link_id, status, decided_at, inherited) FROM STDIN",
        [(change.id, state.id, state.status, state.decided_at, state.inherited) for state in replaced],
    )


async def find_change(connection: Connection, change_id: int) -> RecordedChange | None:
    cursor = await connection.execute(
        "SELECT id, status, made_at, by_filter FROM changes WHERE id = %s", [change_id]
    )
    row = await cursor.fetchone()
    return RecordedChange(*row) if row else None


async def take_part(connection: Connection, change_id: int) -> tuple[list[State], list[State]]:
    """Removes some whole stories from the record. Gives their states before the change, and now."""
    cursor = await connection.execute(
        "SELECT link_id FROM changed_links WHERE change_id = %s ORDER BY link_id LIMIT %s",
        [change_id, LINKS_AT_ONCE],
    )
    link_ids = [link_id for (link_id,) in await cursor.fetchall()]
    current = await story_states(connection, link_ids)
    await cursor.execute(
        """DELETE FROM changed_links WHERE change_id = %s AND link_id = ANY(%b::bigint[])
           RETURNING link_id, link_id, status, decided_at, inherited""",
        [change_id, list({*link_ids, *(state.id for state in current)})],
    )
    recorded = [State(*row) for row in await cursor.fetchall()]
    stories = len({state.story_id for state in current})
    await cursor.execute("UPDATE changes SET stories = stories - %s WHERE id = %s", [stories, change_id])
    return recorded, current


async def forget_if_empty(connection: Connection, change_id: int) -> bool:
    cursor = await connection.execute(
        "DELETE FROM changes WHERE id = %s AND NOT EXISTS (SELECT FROM changed_links WHERE change_id = id)",
        [change_id],
    )
    return cursor.rowcount == 1


async def last_clearing(connection: Connection) -> Clearing | None:
    """The latest archiving of many links that has left any to put back."""
    cursor = await connection.execute(
        """SELECT id, stories, made_at FROM changes WHERE status = 'archived' AND (by_filter OR stories > 1)
           AND (SELECT true FROM links
                WHERE status = 'archived' AND kind = ANY(%s) AND decided_at = made_at LIMIT 1)
           ORDER BY id DESC LIMIT 1""",
        [list(get_args(Kind))],  # for the index
    )
    row = await cursor.fetchone()
    return Clearing(*row) if row else None


async def forget_changes(connection: Connection, now: datetime) -> None:
    await connection.execute("DELETE FROM changes WHERE made_at < %s", [now - UNDOABLE_FOR])
