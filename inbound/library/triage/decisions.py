"""The reader's decisions, and the tastes that are counted from them."""

from collections.abc import Sequence
from dataclasses import replace

from inbound.db.pool import Connection
from inbound.jobs.kinds import RESCORE
from inbound.jobs.queue import enqueue
from inbound.library.model import Status
from inbound.library.read.listing import LinkQuery, find_link_ids

MAX_BULK = 1000


async def set_status(
    connection: Connection, link_ids: Sequence[int], status: Status, only_from: Status | None = None
) -> list[int]:
    """All or nothing. Returns the ids of the links that changed."""
    async with connection.transaction():
        held = await lock_links(connection, link_ids)
        changed = [link_id for link_id, old in held.items() if old != status and only_from in (None, old)]
        if changed:
            await connection.execute(
                """UPDATE links SET status = %(status)s,
                       decided_at = CASE WHEN %(status)s <> 'awaiting' THEN now() END
                   WHERE id = ANY(%(ids)s)""",
                {"ids": changed, "status": status},
            )
            await enqueue(connection, RESCORE)
    return changed


async def discard_matching(connection: Connection, query: LinkQuery) -> list[int]:
    """Discard the first MAX_BULK waiting links of a list. Returns their ids, for undo."""
    found = await find_link_ids(connection, replace(query, status="awaiting"), MAX_BULK)
    return await set_status(connection, found.items, "discarded", only_from="awaiting")


async def lock_links(connection: Connection, link_ids: Sequence[int]) -> dict[int, Status]:
    """Every writer takes links in this order, and tastes only after them, so none can deadlock."""
    cursor = await connection.execute(
        "SELECT id, status FROM links WHERE id = ANY(%s::bigint[]) ORDER BY id FOR NO KEY UPDATE",
        [list(link_ids)],
        prepare=False,
    )
    return dict(await cursor.fetchall())
