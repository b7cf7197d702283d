from datetime import UTC, datetime, timedelta

import pytest

from inbound.library.read.links import find_links
from inbound.library.read.listing import LinkQuery, count_links
from inbound.library.triage import grouping
from inbound.library.triage.decisions import undo
from inbound.library.triage.expiry import archive_expired
from inbound.library.triage.features import outdated_links, read_texts, write_words
from inbound.library.triage.stories import join, rejoin, split
from tests.support.library import link

TITLE = "Why lighthouse keepers logged the weather every three hours"


def tracked(name):
    return link(name, TITLE)._replace(site=None)


async def joined(library, name, to):
    await library.call(join, {(await library.get(name)).id: (await library.get(to)).story_id})


@pytest.fixture
async def story(library):
    await library.receive(tracked("tracked"), link("other"))
    await library.receive(link("direct", TITLE), sender="b@two.example", name="Two")
    await joined(library, "direct", "tracked")
    return library


async def test_a_story_shows_once_by_its_direct_address(story):
    entries = await story.links(group="story", sort="date")
    assert list(entries) == ["direct", "other"]
    assert [(other.site, other.publication) for other in entries["direct"].others] == [(None, "Weekly")]
    assert (await story.call(count_links, LinkQuery(group="story"))).count == 2
    weekly = entries["other"].newsletters[0].publication_id
    assert await story.names(group="story", publication=weekly) == ["tracked", "other"]


async def test_a_doubtful_source_does_not_stand_for_a_trusted_one(library):
    await library.receive(tracked("tracked"))
    await library.receive(link("direct", TITLE), sender="x@odd.example", verdict="flagged")
    await joined(library, "direct", "tracked")
    assert await library.names(group="story") == ["tracked"]


async def test_a_decision_covers_the_story_and_is_announced_once(story, pipeline):
    change = await story.decide("liked", "tracked")
    assert (len(change.changed), change.stories) == (2, 1)
    assert await story.names() == ["other"]
    assert await pipeline.count("events WHERE type = 'link.decided'") == 1


async def test_a_decided_story_does_not_return_until_the_decision_is_undone(library):
    await library.receive(tracked("first"))
    change = await library.decide("discarded", "first")
    await library.receive(link("again", TITLE), sender="b@two.example")
    await library.rescore()
    assert await library.names() == []
    assert await library.names(status="discarded", group="story") == ["first"]

    await library.call(undo, change.undo, ())
    await library.rescore()
    (entry,) = (await library.links(group="story")).values()
    assert entry.reasons[0].text == "Carried by 2 publications"


@pytest.mark.parametrize("leaving", ["direct", "tracked"])
async def test_a_split_frees_the_side_that_was_not_chosen_and_lasts(story, leaving):
    await story.decide("discarded", "direct")
    await story.call(split, (await story.get(leaving)).id)
    await story.rescore()
    assert sorted(await story.names(group="story")) == ["other", "tracked"]
    assert (await story.get("tracked")).story_id != (await story.get("direct")).story_id


@pytest.mark.parametrize(("since", "then"), [("awaiting", "discarded"), ("liked", "liked")])
async def test_a_split_is_taken_back_unless_the_sides_now_disagree(story, since, then):
    await story.decide("discarded", "direct")
    ids = [(await story.get(name)).id for name in ("direct", "tracked")]
    await story.call(split, ids[1])
    await story.decide(since, "tracked")

    assert await story.call(rejoin, *ids) == (since == "awaiting")
    assert (await story.get("tracked")).status == then


async def test_links_with_different_decisions_stay_apart(library):
    await library.receive(link("a"), link("b"))
    await library.decide("liked", "a")
    await library.decide("discarded", "b")
    await joined(library, "b", "a")
    assert (await library.get("a")).others == []


async def test_a_new_link_does_not_vanish_into_a_story_that_expired_unseen(library):
    await library.receive(link("old"))
    await archive_expired(library.pool, 30, datetime.now(UTC) + timedelta(days=31))
    await library.receive(link("new"))
    await joined(library, "new", "old")
    assert await library.names() == ["new"]


async def test_a_story_decided_twice_stays_decided_until_both_are_undone(library, pipeline):
    await library.receive(link("a"), link("b"))
    first, second = await library.decide("liked", "a"), await library.decide("liked", "b")
    await joined(library, "b", "a")

    await library.call(undo, second.undo, ())
    assert await library.names() == []
    assert await pipeline.count("events WHERE type = 'link.decided'") == 2
    await library.call(undo, first.undo, ())
    assert await library.names() == ["a", "b"]


async def test_a_story_joined_between_two_pages_is_not_shown_again(library):
    await library.receive(link("direct", TITLE), link("last"), days_ago=1)
    await library.receive(tracked("tracked"), sender="b@two.example")
    stories = LinkQuery(group="story")
    first = await library.call(find_links, stories, 1)
    await joined(library, "tracked", "direct")
    rest = await library.call(find_links, stories, 9, first.next)
    assert [found.title for found in first.items + rest.items] == [TITLE, "last"]


async def test_beyond_the_nearest_links_a_new_one_meets_those_that_share_its_words(library, monkeypatch):
    monkeypatch.setattr(grouping, "NEAREST_LINKS", 2)
    titles = {1: "Cellos", 19: "Turbines", 22: "Elections", 40: "Bread", 60: TITLE, 70: "Lighthouse keepers"}
    titles |= {30 + n: f"Why {name}" for n, name in enumerate(("cats", "dogs", "owls", "eels"))}
    for days, title in titles.items():
        await library.receive(link(f"{days}", title), days_ago=days)
    await library.rescore()
    await library.receive(tracked("imported"), sender="b@two.example", days_ago=20)
    await library.call(write_words, await library.call(read_texts, [(await library.get("imported")).id]))

    known = [one.title for one in (await library.call(grouping.next_chunk)).known]
    assert known == ["Turbines", "Elections", TITLE, "Why cats", "Why dogs"]
    await library.rescore()
    assert (await library.get("imported")).story_id == (await library.get("60")).story_id


async def known_after_importing(library, titles_by_age):
    await library.rescore()
    for days, title in titles_by_age.items():
        await library.receive(link(f"imported {days}", title), sender="b@two.example", days_ago=days)
    await library.call(write_words, await library.call(read_texts, await library.call(outdated_links)))
    return [one.title for one in (await library.call(grouping.next_chunk)).known]


async def test_new_links_that_are_years_apart_meet_none_from_the_years_between(library):
    for days in (30, 100, 500, 900, 990):
        await library.receive(link(f"{days}"), days_ago=days)
    assert await known_after_importing(library, {0: "Cellos", 1000: "Bread"}) == ["990", "30"]


async def test_links_of_another_year_do_not_crowd_out_one_that_a_new_link_may_join(library, monkeypatch):
    monkeypatch.setattr(grouping, "NEAREST_LINKS", 1)
    await library.receive(*(link(f"{n}", f"{TITLE}, part {n}") for n in range(4)), days_ago=960)
    await library.receive(link("alike", "Lighthouse keepers"), days_ago=30)
    await library.receive(link("nearest"), days_ago=1)
    assert "Lighthouse keepers" in await known_after_importing(library, {0: TITLE, 1000: "Bread"})
