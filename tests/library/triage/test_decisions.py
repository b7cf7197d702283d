import asyncio
import itertools
from datetime import UTC, datetime, timedelta
from unittest.mock import AsyncMock

import pytest

from inbound.library.read import listing
from inbound.library.read.listing import LinkQuery, count_links, count_tabs
from inbound.library.read.matching import look_up
from inbound.library.triage import changes, decisions
from inbound.library.triage.changes import last_clearing
from inbound.library.triage.decisions import archive_matching, decide, undo
from inbound.library.triage.expiry import archive_expired, forget_old_records
from inbound.library.triage.stories import join
from inbound.library.write.locks import lock_library
from tests.support.library import link


@pytest.fixture
async def ids(library):
    await library.receive(link("a"), link("b"), link("c"))
    return {name: found.id for name, found in (await library.links()).items()}


async def statuses(library):
    return {name: found.status for name, found in (await library.links(status="all")).items()}


def in_days(days):
    return datetime.now(UTC) + timedelta(days=days)


async def test_a_stale_tab_changes_only_what_it_saw(library, ids):
    await library.decide("liked", "a")
    change = await library.call(decide, list(ids.values()), "discarded", (), seen="awaiting")
    assert change.changed == [ids["b"], ids["c"]]
    await library.call(undo, change.undo, ())
    assert await statuses(library) == {"a": "liked", "b": "awaiting", "c": "awaiting"}


async def test_undo_restores_status_and_time_step_by_step(library, ids):
    first = await library.decide("liked", "a")
    liked = await library.get("a")
    second = await library.decide("discarded", "a", "b")

    await library.call(undo, second.undo, ())
    assert await library.get("a") == liked
    await library.call(undo, first.undo, ())
    assert set((await statuses(library)).values()) == {"awaiting"}
    assert await library.call(undo, first.undo, ()) == []


async def test_undo_leaves_a_later_decision_alone(library, ids):
    change = await library.decide("discarded", "a", "b")
    await library.decide("liked", "a")
    await library.decide("discarded", "a")
    assert [one.id for one in await library.call(undo, change.undo, ())] == [ids["b"]]


async def test_a_repeated_decision_is_one_change(library, ids, pipeline):
    changes = await asyncio.gather(*(library.call(decide, [ids["a"]], "liked", ()) for _ in range(3)))
    assert sorted(change.changed for change in changes) == [[], [], [ids["a"]]]
    assert await pipeline.count("events WHERE type = 'link.decided'") == 1


async def test_a_decision_and_its_undo_are_announced_without_secrets(library, pipeline):
    await library.receive(link("post?subscriber_id=4471", "A post"))
    await library.call(undo, (await library.decide("saved", "post?subscriber_id=4471")).undo, ())
    rows = await pipeline.rows("SELECT data FROM events WHERE type = 'link.decided' ORDER BY id")
    assert [(data["previous_status"], data["status"], data["url"]) for (data,) in rows] == [
        ("awaiting", "saved", "https://stories.example/post"),
        ("saved", "awaiting", "https://stories.example/post"),
    ]


async def test_clearing_takes_what_was_counted_and_can_be_undone_later(library, ids, pipeline):
    await library.decide("liked", "a")
    counted = await library.call(count_links, LinkQuery())
    await library.receive(link("late"))
    await library.call(archive_matching, LinkQuery(status="all", up_to=counted.up_to))
    assert await statuses(library) == {"a": "liked", "b": "archived", "c": "archived", "late": "awaiting"}

    clearing = await library.call(last_clearing)
    assert clearing.count == counted.count == 2
    await library.call(undo, clearing.undo, ())
    assert sorted(await library.names()) == ["b", "c", "late"]
    assert await library.call(last_clearing) is None
    assert await pipeline.count("events WHERE type = 'link.decided'") == 1


@pytest.fixture
async def in_parts(library, ids, monkeypatch):
    """One link at a time, and the first and the last tell one story."""
    for module in changes, decisions:
        monkeypatch.setattr(module, "LINKS_AT_ONCE", 1)
    await library.call(join, {ids["c"]: ids["a"]})


def before_second_part(monkeypatch, interruption):
    parts = itertools.count(1)

    async def lock(connection):
        if next(parts) == 2:
            await interruption()
        await lock_library(connection)

    monkeypatch.setattr(decisions, "lock_library", lock)


async def test_mail_is_stored_during_a_clearing_and_its_undo(library, in_parts, pipeline, monkeypatch):
    states = "SELECT id, status, decided_at, inherited, returned_at FROM links WHERE id <= 3 ORDER BY id"
    at_first = await pipeline.rows(states)

    before_second_part(monkeypatch, lambda: asyncio.wait_for(library.receive(link("a"), link("d")), 10))
    change = await library.call(archive_matching, LinkQuery())
    assert (change.changed, change.stories, (await library.call(last_clearing)).count) == ([1, 2, 3], 2, 2)
    assert await library.names() == ["d"]

    before_second_part(monkeypatch, lambda: asyncio.wait_for(library.receive(link("b"), link("e")), 10))
    assert len(await library.call(undo, change.undo, ())) == 3
    assert await pipeline.rows(states) == at_first and len(await library.names()) == 5
    assert await library.call(last_clearing) is None


async def test_a_clearing_is_offered_for_undo_only_while_it_has_links_to_put_back(library, ids):
    await library.call(archive_matching, LinkQuery())
    await library.decide("awaiting", "a", "b")
    assert await library.call(last_clearing)
    await library.decide("liked", "c")
    assert await library.call(last_clearing) is None


async def test_a_clearing_leaves_a_story_that_was_taken_back_meanwhile(library, in_parts, monkeypatch):
    before_second_part(monkeypatch, lambda: library.decide("awaiting", "c"))
    await library.call(archive_matching, LinkQuery())
    assert await statuses(library) == {"a": "awaiting", "b": "archived", "c": "awaiting"}


async def test_a_clearing_that_was_cut_short_can_be_undone(library, in_parts, monkeypatch):
    before_second_part(monkeypatch, AsyncMock(side_effect=ConnectionError))
    with pytest.raises(ConnectionError):
        await library.call(archive_matching, LinkQuery())
    assert await library.names() == ["b"]
    await library.call(undo, (await library.call(last_clearing)).undo, ())
    assert sorted(await library.names()) == ["a", "b", "c"]


async def test_an_undo_that_was_cut_short_leaves_the_rest_to_undo(library, in_parts, monkeypatch):
    cleared = await library.call(archive_matching, LinkQuery())
    before_second_part(monkeypatch, AsyncMock(side_effect=ConnectionError))
    with pytest.raises(ConnectionError):
        await library.call(undo, cleared.undo, ())
    assert (cleared.stories, (await library.call(last_clearing)).count) == (2, 1)
    await library.call(undo, cleared.undo, ())
    assert sorted(await library.names()) == ["a", "b", "c"]


async def test_tabs_count_the_waiting_in_full(library, ids, monkeypatch):
    monkeypatch.setattr(listing, "COUNT_CAP", 1)
    await library.receive(link("d"), link("e", kind="mention"))
    await library.decide("saved", "a", "b")

    async def counted(query):
        return (await library.call(count_tabs, query, await library.call(look_up, query.q))).counts

    counts = await counted(LinkQuery(status="liked"))
    assert {status: count for status, count in counts.items() if count} == {"awaiting": 2, "saved": 1}
    assert await counted(LinkQuery(q="d")) == {}
    monkeypatch.setattr(listing, "COUNT_CAP", 2)
    assert (await counted(LinkQuery(q="d")))["awaiting"] == 1


async def test_a_link_waits_from_when_it_entered_the_library_or_came_back(library, ids, pipeline):
    await library.decide("saved", "a")
    await pipeline.rows("UPDATE links SET added_at = now() - interval '31 days'")
    await library.receive(link("imported"), days_ago=400)

    await archive_expired(library.pool, 0, in_days(0))
    assert len(await library.names()) == 3
    await archive_expired(library.pool, 30, in_days(0))
    assert await library.names() == ["imported"]
    assert await library.names(status="all", q="b") == ["b"]

    await library.decide("awaiting", "b")
    await archive_expired(library.pool, 30, in_days(29))
    assert await statuses(library) == {"a": "saved", "b": "awaiting", "c": "archived", "imported": "awaiting"}
    await archive_expired(library.pool, 30, in_days(31))
    assert await library.names() == []


async def test_undo_does_not_prolong_a_wait(library, ids, pipeline):
    await pipeline.rows("UPDATE links SET added_at = now() - interval '29 days'")
    await library.call(undo, (await library.decide("archived", "a")).undo, ())
    await archive_expired(library.pool, 30, in_days(2))
    assert await library.names() == []


async def test_a_change_is_forgotten_after_a_month(library, ids):
    await library.decide("archived", "a", "b")
    await forget_old_records(library.pool, in_days(29))
    assert await library.call(last_clearing)
    await forget_old_records(library.pool, in_days(31))
    assert await library.call(last_clearing) is None
