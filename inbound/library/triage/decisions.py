"""The reader's decisions, and the tastes that are counted from them."""

from collections.abc import Sequence
from dataclasses import replace

from inbound.db.pool import Connection
from inbound.jobs.kinds import RESCORE
from inbound.jobs.queue import enqueue
from inbound.library.model import Status
from inbound.library.read.listing import LinkQuery, find_link_ids
from inbound.library.triage import scoring

MAX_BULK = 1000

_TERMS = """keywords || array_remove(ARRAY['@' || author_id], NULL)
            || array(SELECT '#' || unnest(publication_ids))"""
# A link remembers the terms that it was counted under, so undo is exact even if its title has changed.
_DECIDE = f"""
    WITH before AS (
        SELECT id, status, taught FROM links WHERE id = ANY(%(ids)s::bigint[])
    ), after AS (
        UPDATE links SET status = coalesce(%(status)s, status),
            decided_at = CASE WHEN %(status)s::text IS NULL THEN decided_at
                              WHEN %(status)s <> 'awaiting' THEN now() END,
            taught = CASE WHEN coalesce(%(status)s, status) <> 'awaiting' THEN {_TERMS} END
        WHERE id = ANY(%(ids)s::bigint[]) RETURNING status, taught
    )
    INSERT INTO tastes (term, liked, discarded, reviewed, unapplied)
    SELECT term, sum(change * (status = 'liked')::int), sum(change * (status = 'discarded')::int),
           sum(change * (status = 'discarded_after_review')::int), 1
    FROM (SELECT unnest(taught) AS term, status, -1 AS change FROM before
          UNION ALL SELECT unnest(taught), status, 1 FROM after) changes
    GROUP BY term ORDER BY term
    ON CONFLICT (term) DO UPDATE SET liked = tastes.liked + excluded.liked,
        discarded = tastes.discarded + excluded.discarded, reviewed = tastes.reviewed + excluded.reviewed,
        unapplied = tastes.unapplied + 1"""


async def set_status(
    connection: Connection, link_ids: Sequence[int], status: Status, only_from: Status | None = None
) -> list[int]:
    """All or nothing. Returns the ids of the links that changed."""
    async with connection.transaction():
        held = await lock_links(connection, link_ids)
        changed = [link_id for link_id, old in held.items() if old != status and only_from in (None, old)]
        if changed:
            await _count(connection, changed, status)
            if status == "awaiting":
                await apply_tastes(connection, changed)
    return changed


async def discard_matching(connection: Connection, query: LinkQuery) -> list[int]:
    """Discard the first MAX_BULK waiting links of a list. Returns their ids, for undo."""
    found = await find_link_ids(connection, replace(query, status="awaiting"), MAX_BULK)
    return await set_status(connection, found.items, "discarded", only_from="awaiting")


async def recount(connection: Connection, link_ids: Sequence[int]) -> None:
    """Count the decisions on these links, which the caller has locked, under their present terms."""
    cursor = await connection.execute(
        f"SELECT id FROM links WHERE id = ANY(%s::bigint[]) AND taught <> {_TERMS}", [list(link_ids)]
    )
    if changed := [link_id for (link_id,) in await cursor.fetchall()]:
        await _count(connection, changed, None)


async def move_decision(connection: Connection, old_id: int, new_id: int) -> None:
    """Hand a decision to a waiting link. The caller has locked both. It stays counted once, as it is."""
    await connection.execute(
        """UPDATE links SET status = other.status, decided_at = other.decided_at, taught = other.taught,
               author_points = other.author_points, keyword_points = other.keyword_points
           FROM links other WHERE (links.id, other.id) IN ((%(old)s, %(new)s), (%(new)s, %(old)s))""",
        {"old": old_id, "new": new_id},
        prepare=False,
    )


async def lock_links(connection: Connection, link_ids: Sequence[int]) -> dict[int, Status]:
    """Every writer takes links in this order, and tastes only after them, so none can deadlock."""
    cursor = await connection.execute(
        "SELECT id, status FROM links WHERE id = ANY(%s::bigint[]) ORDER BY url_hash FOR UPDATE",
        [list(link_ids)],
        prepare=False,
    )
    return dict(await cursor.fetchall())


async def apply_tastes(connection: Connection, link_ids: Sequence[int]) -> None:
    """Bring the scores of these links, which the caller has locked, up to the present tastes."""
    await connection.execute(
        f"""UPDATE links SET (author_points, keyword_points) = ({scoring.LEARNED})
            WHERE id = ANY(%s::bigint[]) AND status = 'awaiting'""",
        [list(link_ids)],
        prepare=False,
    )


async def _count(connection: Connection, link_ids: Sequence[int], status: Status | None) -> None:
    await connection.execute(_DECIDE, {"ids": list(link_ids), "status": status}, prepare=False)
    await enqueue(connection, RESCORE)
