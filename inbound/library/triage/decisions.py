"""The reader's decisions. Each covers a whole story, and can be undone exactly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from inbound.db.pool import Connection
from inbound.events.outbox import NewEvent, publish_all
from inbound.library.model import Status
from inbound.library.read.links import links_by_id, shared
from inbound.library.read.listing import LinkQuery, first_link_ids
from inbound.library.triage.changes import RecordedChange, record_change, take_change
from inbound.library.triage.statuses import State, story_states, write_states
from inbound.library.write.locks import lock_library

MAX_BULK = 1000


@dataclass(frozen=True, slots=True)
class Change:
    changed: list[int]  # the ids of the links, with the others of their stories
    undo: int | None  # None if nothing changed
    stories: int


@dataclass(frozen=True, slots=True)
class Restored:
    id: int
    status: Status


async def decide(
    connection: Connection,
    link_ids: Sequence[int],
    status: Status,
    webhook_urls: Sequence[str],
    seen: Status | None = None,
) -> Change:
    """With `seen`, a link that has another status by now is left alone."""
    async with connection.transaction():
        await lock_library(connection)
        change, before, after = await _change(connection, link_ids, status, seen, by_filter=False)
        await _announce(connection, before, after, webhook_urls)
    return change


async def archive_matching(connection: Connection, query: LinkQuery) -> Change:
    """Clear a list of its waiting links. That judges none of them, so it writes no events."""
    async with connection.transaction():
        await lock_library(connection)
        link_ids = await first_link_ids(connection, replace(query, status="awaiting", sort="date"), None)
        return (await _change(connection, link_ids, "archived", "awaiting", by_filter=True))[0]


async def undo(connection: Connection, change_id: int, webhook_urls: Sequence[str]) -> list[Restored]:
    """Put back what a change replaced, on the links that nothing has changed since."""
    async with connection.transaction():
        await lock_library(connection)
        if not (change := await take_change(connection, change_id)):
            return []
        current = await story_states(connection, [state.id for state in change.replaced])
        before, after = _reverted(change, current)
        await write_states(connection, after, renew=False)
        if not change.by_filter:
            await _announce(connection, before, after, webhook_urls)
    return [Restored(state.id, state.status) for state in after]


def _reverted(change: RecordedChange, current: Sequence[State]) -> tuple[list[State], list[State]]:
    """The states that the change gave, and what takes their place. Stories may have grown since."""
    replaced = {state.id: state for state in change.replaced}
    before = [state for state in current if (state.status, state.decided_at) == change.result]
    # A story that was decided on another link too keeps that decision.
    kept = {state.story_id: state for state in current if (state.status, state.decided_at) != change.result}
    earlier = {state.story_id: replaced[state.id] for state in current if state.id in replaced}
    after = []
    for state in before:
        model = kept.get(state.story_id) or replaced.get(state.id) or earlier[state.story_id]
        inherited = model.inherited if model.id == state.id else model.status != "awaiting"
        after.append(State(state.id, state.story_id, model.status, model.decided_at, inherited))
    return before, after


async def _change(
    connection: Connection, link_ids: Sequence[int], status: Status, seen: Status | None, by_filter: bool
) -> tuple[Change, list[State], list[State]]:
    states, named, now = await story_states(connection, link_ids), set(link_ids), datetime.now(UTC)
    before = [state for state in states if state.status != status and seen in (None, state.status)]
    if not before:
        return Change([], None, 0), [], []
    decided = status != "awaiting"
    after = [
        State(state.id, state.story_id, status, now if decided else None, decided and state.id not in named)
        for state in before
    ]
    await write_states(connection, after)
    stories = len({state.story_id for state in before})
    change_id = await record_change(connection, status, now, before, stories, by_filter)
    return Change([state.id for state in before], change_id, stories), before, after


async def _announce(
    connection: Connection, before: Sequence[State], after: Sequence[State], webhook_urls: Sequence[str]
) -> None:
    """One event for each story, about the link that the reader chose."""
    chosen: dict[int, State] = {}
    for old, new in sorted(
        zip(before, after, strict=True), key=lambda pair: pair[0].inherited + pair[1].inherited
    ):
        if old.status != new.status:
            chosen.setdefault(old.story_id, old)
    links = await links_by_id(connection, [state.id for state in chosen.values()], brief=True)
    # An event repeats the words of a mail, so it is deleted with that mail.
    cursor = await connection.execute(
        "SELECT id, source_id FROM links WHERE id = ANY(%s)", [[link.id for link in links]]
    )
    sources: dict[int, int] = dict(await cursor.fetchall())
    events = [
        NewEvent(
            "link.decided",
            {
                "link_id": link.id,
                "story_id": link.story_id,
                "status": link.status,
                "previous_status": chosen[link.story_id].status,
                "url": link.url,
                "title": link.title,
                "summary": link.summary,
                "site": link.site,
                "text_in": link.text_in,
            },
            sources[link.id],
        )
        for link in map(shared, links)
    ]
    await publish_all(connection, events, webhook_urls)
