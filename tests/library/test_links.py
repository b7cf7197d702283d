from datetime import timedelta

import pytest

from inbound.extract.account import Action
from inbound.library.read import newsletters, ordered
from inbound.library.read.links import LinkQuery, find_links
from inbound.library.read.newsletters import NewsletterQuery
from inbound.library.triage.decisions import decide
from tests.support.library import link

SEARCHES = {
    "postg": ["databases"],
    "POSTGRES queues": ["databases"],
    "the postgres": ["databases"],
    "postgres sailing": [],
    "lovelace": ["databases"],
    "benchmarks": ["databases"],
    "ÉCOLE": ["school"],
    "ecole strasse": ["school"],
    "москва": ["moscow"],
    "数据库": ["chinese"],
    "库": ["chinese"],
    "数学": [],
    "タワー": ["japanese"],
    "rust": ["japanese"],
    "서울": ["korean"],
    "हिन्दी": ["hindi"],
    "c++": ["band"],
    "the who": ["band"],
    "' | !\\ & (:* <->": [],
}


async def test_search_finds_what_people_expect(library):
    await library.receive(
        link("databases", "PostgreSQL as a queue", summary="With a benchmark.", by="Ada Lovelace"),
        link("school", "L’école de la Straße"),
        link("moscow", "Москва весной"),
        link("chinese", "如何选择数据库"),
        link("japanese", "東京タワーでRustを書く"),
        link("korean", "서울에서 보낸 하루"),
        link("hindi", "हिन्दी समाचार"),
        link("band", "The Who learn C++"),
    )
    assert {typed: await library.names(q=typed) for typed in SEARCHES} == SEARCHES


async def test_filters_and_orders(library):
    await library.receive(link("old", by="Ada"), link("cited", kind="mention"), days_ago=3)
    second = await library.receive(link("old"), link("mid"), sender="b@two.example", days_ago=2)
    await library.receive(link("new"), link("one"), link("two"))
    await library.decide("liked", "two")
    await library.decide("discarded", "one")
    await library.rescore()
    old = await library.get("old")

    assert (await library.names(sort="score"))[0] == "old"
    assert await library.names(min_score=old.score) == ["old"]
    assert await library.names(since=old.first_seen + timedelta(hours=1), sort="date") == ["new", "mid"]
    assert await library.names(until=old.first_seen + timedelta(hours=1)) == ["old"]
    assert await library.names(added_after=old.added_at, sort="date") == ["new", "mid"]
    assert await library.names(q="weekly", status="liked") == ["two"]
    assert await library.names(sort="date") == ["new", "mid", "old"]
    assert await library.names(status="all", sort="decided") == ["one", "two"]
    assert await library.names(status="liked") == ["two"]
    assert await library.names(kind="mention") == ["cited"]
    assert await library.names(newsletter=second) == ["old", "mid"]
    assert await library.names(publication=old.newsletters[0].publication_id) == ["old", "mid"]
    assert await library.names(author=old.author.id) == ["old"]


@pytest.mark.parametrize(("sort", "common"), [("score", 0), ("score", 99), ("date", 0), ("relevance", 99)])
async def test_pages_join_up_whether_a_filter_is_walked_or_looked_up(library, monkeypatch, sort, common):
    tie = 1 if sort == "date" else -1
    monkeypatch.setattr(ordered, "WALK_ROWS", 8)
    monkeypatch.setattr(ordered, "FURTHER_ROWS", 16)
    monkeypatch.setattr(ordered, "COMMON_MATCHES", common)
    monkeypatch.setattr(ordered, "COMMON_WORDS", common)
    for day in range(3):
        titles = {f"{day}-{n}": "even" if n % 2 and day != 1 else "odd" for n in range(12)}
        kinds = ("article", "mention", "sponsor")
        await library.receive(
            *(link(name, title, kind=kinds[n % 3]) for n, (name, title) in enumerate(titles.items())),
            days_ago=2 * day,
        )
    await library.decide("archived", *(f"{day}-{n}" for day in range(3) for n in range(3, 12)))
    for q, count in ((None, 36), ("even", 12)):
        query, seen, after = LinkQuery(status="all", kind="all", q=q, sort=sort), [], None
        while not seen or after:
            page = await library.call(find_links, query, 2, after)
            seen, after = seen + page.items, page.next
        assert len(seen) == len({found.id for found in seen}) == count
        assert seen == sorted(seen, key=lambda found: (found.first_seen, tie * found.id), reverse=True)


async def test_a_common_word_ranks_its_recent_matches_first_and_then_the_rest(library, monkeypatch):
    monkeypatch.setattr(ordered, "FURTHER_ROWS", 3)
    monkeypatch.setattr(ordered, "COMMON_MATCHES", 0)
    titles = {"old": "Tide tide tide", "weak": "Tide", "fair": "Tide tide", "other": "Mill"}
    await library.receive(*(link(name, title) for name, title in titles.items()))
    query, seen, after = LinkQuery(q="tide", sort="relevance"), [], None
    while not seen or after:
        page = await library.call(find_links, query, 1, after)
        seen, after = seen + [found.title for found in page.items], page.next
    assert seen == [titles["fair"], titles["old"], titles["weak"]]


async def test_all_mail_is_listed_and_can_be_filtered(library):
    plain = await library.receive(subject="Réunion d’équipe", days_ago=1)
    held = await library.receive(link("a"), verdict="held", sender="odd@other.example")

    async def found(**filters):
        page = await library.call(newsletters.find_newsletters, NewsletterQuery(**filters))
        return [mail.id for mail in page.items]

    assert await found() == [held, plain]
    assert await found(verdict="held") == [held]
    assert await found(publication=1) == [plain]
    today = (await library.call(newsletters.get_newsletter, held)).received_at.date()
    assert [day.count for day in await library.call(newsletters.mail_per_day, today, 3)] == [0, 1, 1]


async def test_confirmations_are_recent_not_held_and_can_be_dismissed(library):
    actions = (Action("Confirm", "https://weekly.example/confirm?utm_source=x&t=1"),)
    wanted = await library.receive(actions=actions)
    await library.receive(actions=actions, verdict="held")
    await library.receive(actions=actions, days_ago=60)
    now = (await library.call(newsletters.get_newsletter, wanted)).received_at

    (pending,) = await library.call(newsletters.confirmations, now)
    assert (pending.newsletter.id, pending.links) == (wanted, list(actions))
    await library.call(newsletters.dismiss_confirmation, wanted)
    assert await library.call(newsletters.confirmations, now) == []


async def test_a_phrase_finds_its_words_in_order_or_in_any_where_no_order_was_stored(library, pipeline):
    await library.receive(link("a", "The tidal mill"), link("b", "A mill that is tidal"), link("c", "Tidal"))
    assert await library.names(q='"tidal mill"') == ["a"]
    await pipeline.rows("UPDATE links SET words = strip(words)")
    assert await library.names(q='"tidal mill"', sort="relevance") == ["a", "b"]


@pytest.mark.parametrize("sort", ["best", "score"])
async def test_a_common_word_puts_waiting_links_among_decided_ones_by_score(library, monkeypatch, sort):
    await library.receive(link("liked", "Rye bread"), link("high", "Tide rye bread"))
    dull = (link("disliked", "Tables"), link("low", "Tide tables"))
    await library.receive(*(one._replace(site="dull.example") for one in dull), sender="news@dull.example")
    await library.receive(*(link(f"old-{n}", "Tide") for n in range(4)), sender="news@other.example")
    await library.decide("archived", *(f"old-{n}" for n in range(4)))
    await library.decide("liked", "liked")
    await library.decide("discarded", "disliked")
    await library.rescore()
    await library.receive(link("unscored", "Tide mills"))
    monkeypatch.setattr(ordered, "COMMON_MATCHES", 0)
    monkeypatch.setattr(ordered, "COMMON_WORDS", 0)

    page = await library.call(find_links, LinkQuery(q="tide", status="all", sort=sort), 3)
    assert [found.title for found in page.items] == ["Tide rye bread", "Tide mills", "Tide"]


@pytest.mark.parametrize(("before", "after"), [("awaiting", "liked"), ("liked", "awaiting")])
async def test_a_link_that_is_decided_while_a_page_is_read_is_on_it_once(library, monkeypatch, before, after):
    await library.receive(link("a"))
    await library.decide(before, "a")
    link_id, with_waiting = (await library.get("a")).id, ordered._with_waiting

    async def decided_meanwhile(*arguments):
        await library.call(decide, [link_id], after, ())
        return await with_waiting(*arguments)

    monkeypatch.setattr(ordered, "_with_waiting", decided_meanwhile)
    page = await library.call(find_links, LinkQuery(status="all"))

    assert [found.id for found in page.items] == [link_id]
