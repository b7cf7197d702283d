"""Ending what has had its time: a wait on the list, and the records that serve undo and paging."""

from datetime import datetime, timedelta

from inbound.db.pool import Pool
from inbound.jobs.kinds import RESCORE
from inbound.jobs.later import enqueue_once
from inbound.library.read.shown_pages import forget_pages
from inbound.library.triage.changes import UNDOABLE_FOR, forget_changes
from inbound.library.triage.features import forget_features
from inbound.library.triage.statuses import LINKS_AT_ONCE, story_states, write_states
from inbound.library.write.locks import lock_library


async def archive_expired(pool: Pool, waiting_days: float, now: datetime) -> bool:
    """Archive some stories whose links have all waited too long. Returns whether there may be more."""
    if not waiting_days:
        return False
    async with pool.connection() as connection, connection.transaction():
        await lock_library(connection)
        cursor = await connection.execute(
            """SELECT id FROM links
               WHERE status = 'awaiting' AND NOT muted AND greatest(added_at, returned_at) < %(cutoff)s
                 AND (story_id IS NULL OR NOT EXISTS (
                     SELECT FROM links other
                     WHERE other.story_id = links.story_id AND greatest(added_at, returned_at) >= %(cutoff)s))
               LIMIT %(chunk)s""",
            {"cutoff": now - timedelta(days=waiting_days), "chunk": LINKS_AT_ONCE},
        )
        expired = [link_id for (link_id,) in await cursor.fetchall()]
        states = await story_states(connection, expired)
        await write_states(
            connection, [s._replace(status="archived", decided_at=now, inherited=True) for s in states]
        )
        if states:
            await enqueue_once(connection, RESCORE)
    return len(expired) == LINKS_AT_ONCE


async def forget_old_records(pool: Pool, now: datetime) -> None:
    async with pool.connection() as connection:
        await forget_pages(connection, now)
        await forget_changes(connection, now)
        await forget_features(connection, archived_before=now - UNDOABLE_FOR)
