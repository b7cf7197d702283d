"""Replacing a stored newsletter's links with those of a new reading, and keeping every decision."""

from collections.abc import Sequence

import orjson
from psycopg.types.json import Json

from inbound.db.pool import Connection
from inbound.extract.model import Action
from inbound.library.senders import is_muted
from inbound.library.triage import scoring
from inbound.library.triage.decisions import lock_links, move_decision, recount
from inbound.library.write.add_links import add_links

_FORGET = """
    WITH appearance AS (
        DELETE FROM newsletter_links WHERE newsletter_id = %(newsletter)s AND link_id = ANY(%(ids)s::bigint[])
    ), link AS (
        DELETE FROM links WHERE id = ANY(%(ids)s::bigint[]) AND NOT EXISTS (
            SELECT FROM newsletter_links WHERE link_id = id AND newsletter_id <> %(newsletter)s)
        RETURNING id
    )
    DELETE FROM link_authors WHERE link_id IN (SELECT id FROM link)"""
_RECOUNT_PUBLICATIONS = f"""
    UPDATE links SET (publication_ids, spread_points) = (
        SELECT ids, {scoring.spread_points("ids")} FROM (SELECT array(
            SELECT DISTINCT publication_id FROM newsletter_links JOIN newsletters ON id = newsletter_id
            WHERE link_id = links.id AND publication_id IS NOT NULL) AS ids) carriers)
    WHERE id = ANY(%(ids)s::bigint[])"""
# A decided link that no mail yields any more, and the new link with its title, if each is the only one.
_MOVED = """
    SELECT min(old.id), min(new.id) FROM links old JOIN links new USING (title, source_id)
    WHERE old.id = ANY(%(missing)s::bigint[]) AND new.id = ANY(%(found)s::bigint[])
      AND (SELECT count(*) FROM newsletter_links WHERE link_id = old.id) = 1
    GROUP BY title
    HAVING count(*) = 1
       AND bool_and(old.status <> 'awaiting' AND new.status = 'awaiting' AND new.id > old.id)"""


async def newsletter_ids(connection: Connection) -> list[int]:
    cursor = await connection.execute("SELECT id FROM newsletters ORDER BY id")
    return [newsletter_id for (newsletter_id,) in await cursor.fetchall()]


async def revise(
    connection: Connection, newsletter_id: int, links_json: str, confirmation_links: Sequence[Action]
) -> int:
    """Call it outside a transaction. Returns the number of links that the newsletter no longer carries."""
    async with connection.transaction():
        cursor = await connection.execute(
            f"""UPDATE newsletters SET confirmation_links = %s,
                    withheld_links = CASE WHEN withheld_links IS NOT NULL THEN %s::json END
                WHERE id = %s RETURNING withheld_links IS NOT NULL, {is_muted()}""",
            [Json(confirmation_links) if confirmation_links else None, links_json, newsletter_id],
        )
        [(withheld, _)] = await cursor.fetchall()
        if withheld:
            return 0
        shown = await add_links(connection, newsletter_id, links_json)
        found = [link["id"] for link in orjson.loads(shown)]
        await recount(connection, found)
    # A transaction of its own, since one that locked two sets of links could deadlock.
    async with connection.transaction():
        return await _drop_others(connection, newsletter_id, found)


async def _drop_others(connection: Connection, newsletter_id: int, found: list[int]) -> int:
    cursor = await connection.execute(
        "SELECT link_id FROM newsletter_links WHERE newsletter_id = %s AND link_id <> ALL(%s::bigint[])",
        [newsletter_id, found],
    )
    if not (missing := [link_id for (link_id,) in await cursor.fetchall()]):
        return 0
    statuses = await lock_links(connection, missing + found)
    cursor = await connection.execute(_MOVED, {"missing": missing, "found": found}, prepare=False)
    for old, new in await cursor.fetchall():
        await move_decision(connection, old, new)
        statuses[old] = "awaiting"
    undecided = [link_id for link_id in missing if statuses.get(link_id) == "awaiting"]
    for statement in (_FORGET, _RECOUNT_PUBLICATIONS):
        await connection.execute(statement, {"newsletter": newsletter_id, "ids": undecided}, prepare=False)
    return len(undecided)
