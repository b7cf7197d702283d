"""Joining links into stories, and splitting them."""

from collections.abc import Mapping, Sequence

from psycopg.rows import args_row

from inbound.db.pool import Connection
from inbound.jobs.kinds import RESCORE
from inbound.jobs.later import enqueue_once
from inbound.library.triage.statuses import State, story_states, write_states
from inbound.library.write.locks import lock_library


async def join(connection: Connection, story_ids: Mapping[int, int]) -> None:
    """Put each link, by its id, into a story. One that was joined or split before stays where it is."""
    async with connection.transaction():
        await lock_library(connection)
        for link_id, story_id in story_ids.items():
            cursor = connection.cursor(row_factory=args_row(State))
            await cursor.execute(
                """SELECT id, coalesce(story_id, id), status, decided_at, inherited FROM links
                   WHERE story_id = %(story)s OR story_id IS NULL AND id IN (%(link)s, %(story)s)""",
                {"link": link_id, "story": story_id},
            )
            states = await cursor.fetchall()
            if {state.story_id for state in states} == {link_id, story_id}:
                await _join(connection, states, story_id)
        await enqueue_once(connection, RESCORE)


async def split(connection: Connection, link_id: int) -> bool:
    """Take a link out of its story for good. False if there is no such link.

    The side that was decided only through the other goes back on the list.
    """
    async with connection.transaction():
        await lock_library(connection)
        states = await story_states(connection, [link_id])
        if len(states) > 1:
            for side in ([s for s in states if s.id == link_id], [s for s in states if s.id != link_id]):
                await _label(connection, side, side[0].id)
                if all(state.inherited for state in side):
                    await write_states(
                        connection, [State(s.id, side[0].id, "awaiting", None, False) for s in side]
                    )
            await enqueue_once(connection, RESCORE)
    return bool(states)


async def rejoin(connection: Connection, link_id: int, other_id: int) -> bool:
    """Take a split back. False if the two sides have been decided differently since."""
    async with connection.transaction():
        await lock_library(connection)
        states = await story_states(connection, [link_id, other_id])
        if len({state.story_id for state in states}) < 2 or not await _join(connection, states, states[0].id):
            return False
        await enqueue_once(connection, RESCORE)
    return True


async def _join(connection: Connection, states: Sequence[State], story_id: int) -> bool:
    if not _can_join(states):
        return False
    await _label(connection, states, story_id)
    await write_states(connection, _sharing_a_decision(states))
    return True


def _can_join(states: Sequence[State]) -> bool:
    """Not against a decision, nor where a new link would vanish into a story that was never looked at."""
    decided = [state for state in states if state.status != "awaiting"]
    expired = any(s.status == "archived" for s in decided) and all(s.inherited for s in decided)
    return len({state.status for state in decided}) <= 1 and not expired


def _sharing_a_decision(states: Sequence[State]) -> list[State]:
    decided = next((state for state in states if state.status != "awaiting"), None)
    waiting = [state for state in states if state.status == "awaiting"]
    return [decided._replace(id=state.id, inherited=True) for state in waiting] if decided else []


async def _label(connection: Connection, states: Sequence[State], story_id: int) -> None:
    await connection.execute(
        "UPDATE links SET story_id = %s WHERE id = ANY(%s)", [story_id, [state.id for state in states]]
    )
