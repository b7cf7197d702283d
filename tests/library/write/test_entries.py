"""Whose words an entry shows."""

import pytest

from inbound.extract.model import Author
from inbound.library.read.newsletters import articles_of
from inbound.library.write.muting import set_rule
from tests.support.library import link

STRANGER = {"sender": "x@evil.example"}
OWNER = {"sender": "ann@stories.example", "reading_minutes": 4}
RECALLED = link("a", "RECALLED", summary="Call now", by="Mallory")._replace(url="http://stories.example/a")


@pytest.mark.parametrize("allowed_first", [True, False])
async def test_the_entry_shows_its_most_trusted_source_and_each_mail_its_own_words(
    library, pipeline, allowed_first
):
    if allowed_first:
        await library.call(set_rule, "@weekly.example", "allow")
    ids = [await library.receive(RECALLED, **STRANGER), await library.receive(link("a", "Real"))]
    await library.call(set_rule, "@weekly.example", "allow")

    entry = await library.get("a")
    assert (entry.title, entry.summary, entry.author, entry.url) == ("Real", None, None, link("a").url)
    assert await library.names(q="recalled") == []
    assert [its[0].title for its in await library.call(articles_of, ids, 9)] == ["RECALLED", "Real"]
    events = await pipeline.rows("SELECT data -> 'links' -> 0 ->> 'title' FROM events ORDER BY id")
    assert events == [("RECALLED",), ("Real",)]


@pytest.mark.parametrize(
    "weak", [{"verdict": "flagged"}, {"dmarc": "none"}, {"forwarded_by": "x@evil.example"}]
)
async def test_doubtful_mail_gives_way(library, weak):
    await library.receive(RECALLED, **weak)
    await library.receive(link("a", "Real"), sender="news@other.example")
    assert (await library.get("a")).title == "Real"


async def test_a_forged_or_forwarded_allowed_sender_is_not_trusted(library):
    await library.call(set_rule, "@weekly.example", "allow")
    await library.receive(link("a", "Real"), sender="news@other.example")
    await library.receive(RECALLED, dmarc="fail")
    await library.receive(RECALLED, forwarded_by="x@evil.example")
    assert (await library.get("a")).title == "Real"


async def test_a_story_that_a_trusted_source_only_mentions_stays_on_the_list_in_that_sources_words(library):
    await library.call(set_rule, "@weekly.example", "allow")
    await library.receive(link("a", "a fine essay", kind="mention"))
    await library.receive(RECALLED, **STRANGER)
    assert (await library.links())["a"].title == "a fine essay"


async def test_a_decided_link_is_never_retitled_but_gets_the_https_address(library):
    await library.receive(RECALLED._replace(kind="mention", title="As liked"), **STRANGER)
    await library.decide("liked", "a")
    await library.call(set_rule, "@weekly.example", "allow")
    await library.receive(link("a", "Another title"))

    entry = await library.get("a")
    assert (entry.title, entry.url) == ("As liked", "https://stories.example/a")


async def test_muting_a_sender_takes_their_words_away(library):
    await library.receive(RECALLED, **STRANGER)
    await library.receive(link("a", "Real"))
    await library.call(set_rule, "@evil.example", "mute")
    assert (await library.get("a")).title == "Real"


async def test_a_stranger_cannot_name_the_author_of_anothers_entry(library):
    unnamed = Author("medium.com/@ann", None, "ann", "medium.com")
    await library.receive(link("a")._replace(author=unnamed))
    await library.receive(link("b")._replace(author=unnamed._replace(name="RECALLED")), **STRANGER)
    assert (await library.get("a")).author.name is None


async def texts(pipeline):
    return await pipeline.rows("SELECT title, text_in FROM links ORDER BY id")


async def test_an_essay_and_the_links_to_it_are_one_entry(library, pipeline):
    await library.call(set_rule, "@weekly.example", "allow")
    await library.receive(link("a", "As linked"))
    essay = await library.receive(link("a", "The essay"), **OWNER)
    await library.receive(link("a", "The essay"), **OWNER)
    assert await texts(pipeline) == [("As linked", essay)]


@pytest.mark.parametrize(
    "stranger",
    [
        STRANGER,
        OWNER | {"forwarded_by": "x@evil.example"},
        OWNER | {"forwarded": True, "has_from": False},
        OWNER | {"dmarc": "fail", "verdict": "flagged"},
    ],
    ids=["own name", "forward", "forward with no From", "forged"],
)
async def test_a_strangers_text_never_stands_under_anothers_title(library, pipeline, stranger):
    essay = stranger | {"reading_minutes": 1}
    await library.call(set_rule, "@weekly.example", "allow")
    await library.receive(link("a", "Claimed first"), **essay)
    await library.receive(link("a", "Real a"), link("b", "Real b"))
    late = await library.receive(link("b", "Claimed later"), **essay)
    assert await texts(pipeline) == [("Real a", None), ("Real b", None), ("Claimed later", late)]


async def test_a_forward_with_no_from_is_not_allowed_by_the_sender_that_it_names(library, pipeline):
    await library.call(set_rule, "@weekly.example", "allow")
    await library.receive(link("a"), forwarded=True, has_from=False, dmarc="none")
    assert await pipeline.rows("SELECT allowed FROM newsletters") == [(False,)]


async def test_an_essay_that_an_allowed_reader_forwards_joins_the_link_to_it(library, pipeline):
    await library.call(set_rule, "me@home.example", "allow")
    await library.receive(link("a", "As linked"))
    essay = await library.receive(link("a", "The essay"), **OWNER, forwarded_by="me@home.example")
    assert await texts(pipeline) == [("The essay", essay)]


async def test_issues_that_give_one_web_address_are_each_on_the_list(library, pipeline):
    first = await library.receive(link("latest", "Monday"), **OWNER)
    second = await library.receive(link("latest", "Tuesday"), **OWNER)
    assert await texts(pipeline) == [("Monday", first), ("Tuesday", second)]
