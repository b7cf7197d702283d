"""Writing links' statuses. The caller has locked the library, and asks for new scores."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from psycopg.rows import args_row

from inbound.db.pool import Connection
from inbound.db.rows import columns
from inbound.jobs.kinds import FEATURES
from inbound.jobs.later import enqueue_once
from inbound.library.model import Status
from inbound.library.triage.features import read_texts, write_words
from inbound.library.write.refresh import refresh_links

LINKS_AT_ONCE = 1000  # in one transaction, for which new mail waits


class State(NamedTuple):
    """All the links of a story have one status."""

    id: int
    story_id: int
    status: Status
    decided_at: datetime | None
    inherited: bool  # the reader did not choose the status for this very link


async def story_states(connection: Connection, link_ids: Sequence[int]) -> list[State]:
    """Of these links, and of the others that tell their stories."""
    cursor = connection.cursor(row_factory=args_row(State))
    await cursor.execute(
        """WITH named AS (
               SELECT id, story_id, status, decided_at, inherited FROM links WHERE id = ANY(%b::bigint[]))
           SELECT id, id, status, decided_at, inherited FROM named WHERE story_id IS NULL
           UNION ALL
           SELECT id, story_id, status, decided_at, inherited FROM links
           WHERE story_id IN (SELECT story_id FROM named) ORDER BY 1""",
        [list(link_ids)],
    )
    return await cursor.fetchall()


async def write_states(connection: Connection, states: Sequence[State], renew: bool = True) -> None:
    """`renew` starts the wait afresh for a link that goes back on the list."""
    if not states:
        return
    await connection.execute(
        """UPDATE links SET status = new.status, decided_at = new.decided_at, inherited = new.inherited,
               returned_at = CASE WHEN %s AND new.status = 'awaiting' THEN now() ELSE returned_at END,
               score = coalesce(
                   (SELECT value FROM scores WHERE link_id = links.id AND links.status = 'awaiting'), score)
           FROM unnest(%b::bigint[], %b::text[], %b::timestamptz[], %b::boolean[])
                AS new (id, status, decided_at, inherited)
           WHERE links.id = new.id""",
        [renew, *columns((state.id, state.status, state.decided_at, state.inherited) for state in states)],
    )
    if returned := [state.id for state in states if state.status == "awaiting"]:
        await _take_new_words(connection, returned)


async def _take_new_words(connection: Connection, link_ids: list[int]) -> None:
    """While they were decided, these links kept their words whatever their sources said."""
    cursor = await connection.execute(
        """SELECT DISTINCT id FROM links JOIN newsletter_links said ON link_id = id
           WHERE id = ANY(%b::bigint[]) AND (said.newsletter_id, said.kind, said.title, said.summary)
                 IS DISTINCT FROM (source_id, links.kind, links.title, links.summary)""",
        [link_ids],
    )
    retold = [link_id for (link_id,) in await cursor.fetchall()]
    await refresh_links(connection, retold)
    if retold:  # Left to the later job, their new words would need a second rescoring.
        await write_words(connection, await read_texts(connection, retold))
        await enqueue_once(connection, FEATURES)
