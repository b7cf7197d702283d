import asyncio
import random
from typing import get_args

import psycopg
import pytest

from inbound.extract.model import Kind
from inbound.library.model import Status
from inbound.library.read.authors import find_authors
from inbound.library.read.newsletters import NewsletterQuery, find_newsletters, get_newsletter
from inbound.library.write.muting import set_rule
from inbound.library.write.release import release
from tests.support.library import arrival, link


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
    await library.receive(link("a", "Queues explained", summary="At length."))
    await library.receive(link("a", "An advert", kind="sponsor"))

    known = await library.get("a")
    assert (known.kind, known.title, known.summary) == ("article", "Queues explained", "At length.")
    assert await library.names(q="queues length") == ["a"]
    assert await library.names(q="post") == []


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


@pytest.mark.parametrize(("column", "values"), [("status", Status), ("kind", Kind)])
async def test_the_table_takes_only_the_values_that_the_code_knows(library, pipeline, column, values):
    await library.receive(link("a"))
    for value in get_args(values):
        assert await pipeline.value(f"UPDATE links SET {column} = %s RETURNING {column}", value) == value
    with pytest.raises(psycopg.errors.CheckViolation):
        await pipeline.rows(f"UPDATE links SET {column} = 'other'")


async def test_batches_decisions_and_mutes_side_by_side_do_not_deadlock(library, pipeline):
    chance = random.Random(1)
    stories = [link(f"s{n}", by=f"Writer {n % 7}") for n in range(40)]
    await library.receive(*stories[:20])

    async def receive(worker):
        for _ in range(4):
            sender = f"news@{worker}.example"
            await library.store(*(arrival(*chance.sample(stories, 25), sender=sender) for _ in range(3)))

    async def decide():
        for _ in range(6):
            names = [f"s{n}" for n in chance.sample(range(20), 8)]
            await library.decide(chance.choice(["liked", "discarded", "awaiting"]), *names)

    async def mute():
        for rule in ("mute", "allow", "mute", None):
            await library.call(set_rule, "@1.example", rule)

    await asyncio.gather(receive(1), receive(2), receive(3), decide(), decide(), mute())
    assert (await pipeline.count("links"), await pipeline.count("newsletter_links")) == (40, 20 + 36 * 25)


async def test_a_batch_gives_the_same_library_as_its_mails_one_by_one(library, pipeline):
    chance = random.Random(2)
    await library.call(set_rule, "news@0.example", "allow")
    await library.call(set_rule, "news@1.example", "mute")

    def said(number, issue):
        kind, title = chance.choice(get_args(Kind)), chance.choice([None, f"Story {number} in {issue}"])
        one = link(f"s{number}", title, kind=kind, by=chance.choice([None, "Ada"]))
        return one._replace(url=one.url.replace("https", chance.choice(["http", "https"])))

    mails = [
        arrival(
            *(said(number, issue) for number in chance.sample(range(15), 5)),
            sender=f"news@{chance.randrange(4)}.example",
            verdict=chance.choice(["accepted", "accepted", "flagged", "held"]),
            days_ago=chance.randrange(9),
        )
        for issue in range(24)
    ]
    entries = """SELECT url, kind, title, byline, first_seen, last_seen, cardinality(publication_ids)
                 FROM links ORDER BY url_hash"""
    await library.store(*mails)
    together = await pipeline.rows(entries)
    await pipeline.rows("TRUNCATE publications, newsletters, links CASCADE")
    for mail in mails:
        await library.store(mail)

    assert len(together) > 10
    assert await pipeline.rows(entries) == together


async def test_an_event_holds_no_secret_and_not_the_readers_address(library, pipeline):
    sent = link("a?token=0123456789abcdef&page=2&who=ann%40home.example")
    await library.receive(
        sent, subject="For Ann@home.example", recipient="ann@home.example", forwarded_by="ann@home.example"
    )

    data = await pipeline.value("SELECT data FROM events")
    assert data["links"][0]["url"] == "https://stories.example/a?page=2"
    assert (data["subject"], data["forwarded_by"]) == ("For [your address]", "[your address]")


async def test_an_event_holds_no_subscriber_id_of_a_tracker(library, pipeline):
    tracker = "https://a.us1.list-manage.com/track/click?u=78cb&id=35f6"
    await library.receive(link("a")._replace(url=f"{tracker}&e=1234567890", site=None))

    assert (await pipeline.value("SELECT data FROM events"))["links"][0]["url"] == tracker


async def test_a_held_link_that_an_earlier_release_took_for_a_page_is_announced_clean(library, pipeline):
    tracker = "https://a.us1.list-manage.com/track/click?u=78cb&id=35f6"
    held = await library.receive(link("a")._replace(url=f"{tracker}&e=1234567890"), verdict="held")

    await library.call(release, held, ())

    data = await pipeline.value("SELECT data FROM events WHERE type = 'newsletter.received'")
    assert data["links"][0]["url"] == tracker


@pytest.mark.parametrize("verdict", ["accepted", "flagged", "held"])
async def test_account_mail_has_no_event_and_no_publication(library, pipeline, verdict):
    code = await library.receive(
        subject="771204 is your code", account=True, verdict=verdict, list_id="a.example"
    )
    await library.call(release, code, ())

    assert (await library.call(get_newsletter, code)).account
    assert (await pipeline.count("events"), await pipeline.count("publications")) == (0, 0)
    assert (await library.call(find_newsletters, NewsletterQuery(shared=True))).items == []
