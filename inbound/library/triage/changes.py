"""The record of what each recent change of status replaced."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from inbound.db.pool import Connection
from inbound.db.rows import copy_rows
from inbound.library.model import Status
from inbound.library.triage.statuses import State

UNDOABLE_FOR = timedelta(days=30)


@dataclass(frozen=True, slots=True)
class RecordedChange:
    result: tuple[Status, datetime | None]  # the status and decided_at that it gave its links
    by_filter: bool
    replaced: list[State]


@dataclass(frozen=True, slots=True)
class Clearing:
    undo: int
    count: int  # of stories
    at: datetime


async def record_change(
    connection: Connection,
    status: Status,
    now: datetime,
    replaced: Sequence[State],
    stories: int,
    by_filter: bool,
) -> int:
    cursor = await connection.execute(
        "INSERT INTO changes (status, made_at, stories, by_filter) VALUES (%s, %s, %s, %s) RETURNING id",
        [status, now, stories, by_filter],
    )
    [(change_id,)] = await cursor.fetchall()
    await copy_rows(
        connection,
        "COPY changed_links (change_id, link_id, status, decided_at, inherited) FROM STDIN",
        [(change_id, state.id, state.status, state.decided_at, state.inherited) for state in replaced],
    )
    return int(change_id)


async def take_change(connection: Connection, change_id: int) -> RecordedChange | None:
    """Removes it from the record."""
    cursor = await connection.execute(
        "SELECT link_id, link_id, status, decided_at, inherited FROM changed_links WHERE change_id = %s",
        [change_id],
    )
    replaced = [State(*row) for row in await cursor.fetchall()]
    await cursor.execute(
        "DELETE FROM changes WHERE id = %s RETURNING status, made_at, by_filter", [change_id]
    )
    if not (row := await cursor.fetchone()):
        return None
    status, made_at, by_filter = row
    return RecordedChange((status, None if status == "awaiting" else made_at), by_filter, replaced)


async def last_clearing(connection: Connection) -> Clearing | None:
    """The latest archiving of many links that has not been undone."""
    cursor = await connection.execute(
        """SELECT id, stories, made_at FROM changes WHERE status = 'archived' AND (by_filter OR stories > 1)
           ORDER BY id DESC LIMIT 1"""
    )
    row = await cursor.fetchone()
    return Clearing(*row) if row else None


async def forget_changes(connection: Connection, now: datetime) -> None:
    await connection.execute("DELETE FROM changes WHERE made_at < %s", [now - UNDOABLE_FOR])
