import asyncio
import random
from typing import get_args

import psycopg
import pytest

from inbound.extract.model import Kind
from inbound.library.model import Status
from inbound.library.read.authors import find_authors
from inbound.library.read.newsletters import get_newsletter
from inbound.library.read.publications import find_publications
from tests.support.library import arrival, link


async def publications(library):
    return (await library.call(find_publications)).items


async def test_a_known_link_keeps_its_title_and_status_and_widens_its_dates(library):
    await library.receive(link("a", "First title"), days_ago=5)
    await library.decide("liked", "a")
    await library.receive(link("a", "Second title"))
    await library.receive(link("a", "Third title"), days_ago=9)

    known = await library.get("a")
    assert (known.title, known.status, len(known.newsletters)) == ("First title", "liked", 3)
    assert round((known.last_seen - known.first_seen).total_seconds() / 86400) == 9


async def test_a_mention_that_comes_as_an_article_takes_its_kind_and_text(library):
    await library.receive(link("a", "this post", kind="mention"))
    await library.decide("discarded", "a")
    await library.receive(link("a", "Queues explained", summary="At length."))
    await library.receive(link("a", "An advert", kind="sponsor"))

    known = await library.get("a")
    assert (known.kind, known.title, known.summary) == ("article", "Queues explained", "At length.")
    assert await library.names(status="discarded", q="queues length") == ["a"]
    assert await library.names(status="discarded", q="post") == []


async def test_a_missing_title_and_author_are_filled(library):
    await library.receive(link("a", None))
    await library.receive(link("a", "Found at last", by="Ada"))

    assert (await library.get("a")).author.name == "Ada"
    assert await library.names(q="found ada") == ["a"]


async def test_a_link_credited_anew_leaves_its_former_author(library):
    await library.receive(link("a", kind="mention", by="Ada"))
    await library.receive(link("a", by="Grace"))

    authors = (await library.call(find_authors)).items
    assert {author.name: author.links for author in authors} == {"Ada": 0, "Grace": 1}


async def test_the_same_mail_is_stored_once(library, pipeline):
    mail = arrival(link("a"))
    assert len(await library.store(mail, mail)) == 1
    assert await library.store(mail) == []
    assert await pipeline.count("events") == 1


async def test_flagged_mail_is_both_received_and_flagged(library, pipeline):
    await library.receive(link("a"), verdict="flagged")

    received, flagged = await pipeline.rows("SELECT type, data FROM events ORDER BY id")
    assert (received[0], received[1]["links"][0]["url"]) == (
        "newsletter.received",
        "https://stories.example/a",
    )
    assert (flagged[0], flagged[1]["reasons"]) == ("newsletter.flagged", ["It looks odd."])


async def test_a_publication_is_known_by_list_id_else_address_and_never_by_name(library):
    await library.receive(list_id="one.example", sender="a@one.example", name="Old name")
    await library.receive(list_id="one.example", sender="b@one.example", name="New name")
    await library.receive(list_id="two.example", sender="b@one.example", name="New name")
    await library.receive(sender="c@three.example", name="New name")
    await library.receive(sender="C@Three.example", name="Third")
    await library.receive(sender=None)

    found = [(publication.name, publication.issues) for publication in await publications(library)]
    assert found == [("Third", 2), ("New name", 1), ("New name", 2)]


async def test_a_forward_is_credited_to_the_publication_with_its_address(library):
    await library.receive(list_id="weekly.example")
    forward = await library.receive(forwarded=True, name="Another name")

    (publication,) = await publications(library)
    assert (publication.name, publication.issues) == ("Weekly", 2)
    assert (await library.call(get_newsletter, forward)).publication == "Weekly"


async def test_direct_issues_adopt_the_publication_that_a_forward_made(library):
    await library.receive(forwarded=True, name="As quoted")
    direct = {"list_id": "weekly.example", "list_unsubscribe": ("https://weekly.example/leave",)}
    await asyncio.gather(*(library.receive(**direct) for _ in range(3)))
    await library.receive(forwarded=True)

    (publication,) = await publications(library)
    assert (publication.name, publication.issues) == ("Weekly", 5)
    assert publication.unsubscribe_url == "https://weekly.example/leave"


async def test_only_trusted_mail_from_the_established_domain_sets_the_unsubscribe_link(library):
    async def receive(url, **about):
        await library.receive(list_id="weekly.example", list_unsubscribe=("javascript:x", url), **about)

    await receive("https://other.example/first", sender="news@other.example", verdict="held", name="Other")
    assert await publications(library) == []
    await receive("https://weekly.example/1")
    await receive("https://weekly.example/2")
    await receive("https://weekly.example/old", days_ago=40, name="Other")
    for about in (
        {"sender": "news@other.example"},
        {"verdict": "held"},
        {"forwarded": True},
        {"dmarc": "fail"},
    ):
        await receive("https://other.example/", name="Other", **about)

    (publication,) = await publications(library)
    assert (publication.name, publication.address) == ("Weekly", "news@weekly.example")
    assert publication.unsubscribe_url == "https://weekly.example/2"


@pytest.mark.parametrize("weak", ["none", "unchecked", "temperror", "permerror"])
async def test_mail_that_passed_dmarc_outranks_mail_that_did_not(library, weak):
    async def described_after(name, **about):
        await library.receive(name=name, list_unsubscribe=(f"https://weekly.example/{name}",), **about)
        (publication,) = await publications(library)
        return publication.name, publication.unsubscribe_url.rpartition("/")[2]

    assert await described_after("first", dmarc=weak) == ("first", "first")
    assert await described_after("second", dmarc=weak) == ("second", "second")
    assert await described_after("signed", days_ago=1) == ("signed", "signed")
    assert await described_after("forged", dmarc=weak) == ("signed", "signed")
    assert await described_after("later") == ("later", "later")


@pytest.mark.parametrize(("column", "values"), [("status", Status), ("kind", Kind)])
async def test_the_table_takes_only_the_values_that_the_code_knows(library, pipeline, column, values):
    await library.receive(link("a"))
    for value in get_args(values):
        assert await pipeline.value(f"UPDATE links SET {column} = %s RETURNING {column}", value) == value
    with pytest.raises(psycopg.errors.CheckViolation):
        await pipeline.rows(f"UPDATE links SET {column} = 'other'")


async def test_mail_decisions_and_rescoring_side_by_side_neither_deadlock_nor_miscount(library, pipeline):
    chance = random.Random(1)
    stories = [link(f"s{n}", f"topic{n % 5} story{n}", by=f"Writer {n % 7}") for n in range(40)]
    await library.receive(*stories[:20])

    async def receive(worker):
        for _ in range(8):
            await library.receive(*chance.sample(stories, 25), sender=f"news@{worker}.example")

    async def decide():
        for _ in range(6):
            names = [f"s{n}" for n in chance.sample(range(20), 8)]
            await library.decide(chance.choice(["liked", "discarded", "awaiting"]), *names)

    await asyncio.gather(receive(1), receive(2), receive(3), decide(), decide())
    await library.decide("awaiting", *(f"s{n}" for n in range(20)))

    assert await pipeline.rows("SELECT DISTINCT liked, discarded, unapplied FROM tastes") == [(0, 0, 0)]
    assert await pipeline.rows("SELECT DISTINCT author_points, keyword_points FROM links") == [(0, 0)]
