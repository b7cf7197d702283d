"""The reader's decisions. Each covers a whole story, and can be undone exactly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from inbound.db.pool import Connection
from inbound.events.outbox import NewEvent, publish_all
from inbound.jobs.kinds import FEATURES, RESCORE
from inbound.jobs.later import enqueue_once
from inbound.library.model import Status
from inbound.library.read.links import links_by_id, shared
from inbound.library.read.listing import LinkQuery, first_link_ids
from inbound.library.triage import changes
from inbound.library.triage.statuses import LINKS_AT_ONCE, State, story_states, write_states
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
        states = await story_states(connection, link_ids)
        before = [state for state in states if state.status != status and seen in (None, state.status)]
        change = await changes.begin_change(connection, status, by_filter=False)
        if before:
            after = await _apply(connection, change, before, set(link_ids))
            await _announce(connection, before, after, webhook_urls)
            await enqueue_once(connection, RESCORE)
    return _summary(change, before)


async def archive_matching(connection: Connection, query: LinkQuery) -> Change:
    """Clear a list of its waiting links. That judges none of them, so it writes no events.

    New mail is stored between its parts. If it is cut short, what it has done can be undone.
    """
    link_ids = await first_link_ids(connection, replace(query, status="awaiting", sort="date"), None)
    change, named = await changes.begin_change(connection, "archived", by_filter=True), set(link_ids)
    replaced: dict[int, State] = {}
    for start in range(0, len(link_ids), LINKS_AT_ONCE):
        async with connection.transaction():
            await lock_library(connection)
            states = await story_states(connection, link_ids[start : start + LINKS_AT_ONCE])
            # The reader may have taken back one that an earlier part archived.
            done = {state.story_id for state in states if state.id in replaced}
            if before := [one for one in states if one.status == "awaiting" and one.story_id not in done]:
                await _apply(connection, change, before, named)
        replaced |= {state.id: state for state in before}
    await _follow_up(connection, len(replaced))
    return _summary(change, sorted(replaced.values()))


async def undo(connection: Connection, change_id: int, webhook_urls: Sequence[str]) -> list[Restored]:
    """Put back what a change replaced, on the links that nothing has changed since. It too goes in parts."""
    restored: list[Restored] = []
    while True:
        async with connection.transaction():
            await lock_library(connection)
            if not (change := await changes.find_change(connection, change_id)):
                return restored
            before, after = _reverted(change, *await changes.take_part(connection, change_id))
            await write_states(connection, after, renew=False)
            if not change.by_filter:
                await _announce(connection, before, after, webhook_urls)
            restored += [Restored(state.id, state.status) for state in after]
            if await changes.forget_if_empty(connection, change_id):
                await _follow_up(connection, len(restored))
                return restored


def _reverted(
    change: changes.RecordedChange, recorded: Sequence[State], current: Sequence[State]
) -> tuple[list[State], list[State]]:
    """The states that the change gave, and what takes their place. Stories may have grown since."""
    replaced = {state.id: state for state in recorded}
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


async def _apply(
    connection: Connection, change: changes.RecordedChange, before: Sequence[State], named: set[int]
) -> list[State]:
    decided = change.status != "awaiting"
    after = [State(one.id, one.story_id, *change.result, decided and one.id not in named) for one in before]
    await write_states(connection, after)
    await changes.record_replaced(connection, change, before)
    return after


async def _follow_up(connection: Connection, changed: int) -> None:
    """Only after the last part, or the order would wait for a rescoring that was out of date as it began."""
    if changed:
        await enqueue_once(connection, RESCORE)
    if changed > LINKS_AT_ONCE:  # It sorts their words into the index again, which searches would wait for.
        await enqueue_once(connection, FEATURES)


def _summary(change: changes.RecordedChange, replaced: Sequence[State]) -> Change:
    stories = len({state.story_id for state in replaced})
    return Change([state.id for state in replaced], change.id if replaced else None, stories)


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
