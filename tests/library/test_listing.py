"""The quick ways to a list and its counts agree with the plain one, on libraries made at random."""

import random
from datetime import UTC, datetime, timedelta
from typing import get_args

import pytest

from inbound.library.model import Status
from inbound.library.read import ordered
from inbound.library.read.listing import LinkQuery, count_links, count_tabs, find_link_ids
from inbound.library.read.matching import look_up
from tests.support.library import link

LINKS = 90
SCORES = (4.0, 5.0, 5.0, 5.5, 6.0, 6.5, 7.0, 8.0, 9.0)  # few, so that there are ties
NOW = datetime.now(UTC)

PLAIN = """
    SELECT id, status FROM (
        SELECT DISTINCT ON (coalesce(story_id, id)) *
        FROM links LEFT JOIN scores ON link_id = id AND status = 'awaiting'
        WHERE %(kind)s IN (kind, 'all') AND %(status)s IN (status, 'all') AND title ~ %(q)s
          AND coalesce(value, score) >= %(min_score)s AND added_at > %(added_after)s
          AND NOT (status = 'awaiting' AND (muted OR %(unblocked)s AND id IN (TABLE blocked_links)))
        ORDER BY coalesce(story_id, id), source_rank DESC, id) entries
    ORDER BY coalesce({}, score) DESC, first_seen DESC, id"""


@pytest.fixture(params=range(3))
async def scrambled(request, library, pipeline):
    """Some links have no score yet, some came back with an old one, and some scores outlive the wait."""
    chance, kinds = random.Random(request.param), ("article", "article", "mention")
    titles = ("tide", "tide mill", "mill")
    await library.receive(*(link(n, chance.choice(titles), kind=chance.choice(kinds)) for n in range(LINKS)))
    ids = [link_id for (link_id,) in await pipeline.rows("SELECT id FROM links ORDER BY id")]
    while ids:
        story = [ids.pop() for _ in range(min(len(ids), chance.choice((1, 1, 1, 3))))]
        status = chance.choice(("awaiting",) * 5 + ("liked", "archived"))
        for link_id in story:
            first_seen, added_at = (NOW - timedelta(days=chance.randrange(3)) for _ in range(2))
            await pipeline.rows(
                """UPDATE links SET (status, story_id, score, muted, first_seen, added_at)
                                  = (%s, %s, %s, %s, %s, %s) WHERE id = %s""",
                *(status, story[0] if story[1:] else None, chance.choice(SCORES), chance.random() < 0.05),
                *(first_seen, added_at, link_id),
            )
            if chance.random() < 0.8:
                scores = chance.choice(SCORES), round(chance.uniform(4, 9), 1)
                await pipeline.rows("INSERT INTO scores VALUES (%s, %s, %s, '', '')", link_id, *scores)
            if chance.random() < 0.05:
                await pipeline.rows("INSERT INTO blocked_links VALUES (%s)", link_id)
    return library


async def plainly(library, query, unblocked=True):
    values = {
        "kind": query.kind,
        "status": query.status,
        "q": query.q or "",
        "min_score": query.min_score or 0,
        "added_after": query.added_after or NOW - timedelta(days=9),
        "unblocked": unblocked,
    }
    async with library.pool.connection() as connection:
        sql = PLAIN.format("position" if query.sort == "best" else "value")
        return await (await connection.execute(sql, values)).fetchall()


@pytest.mark.parametrize("walked", [6, 25, 1000])
async def test_pages_by_score_are_in_the_plain_order(scrambled, monkeypatch, walked):
    monkeypatch.setattr(ordered, "_depth_of_scores", lambda *_: walked)
    for filters in {}, {"kind": "all"}, {"status": "all"}, {"q": "mill"}, {"min_score": 6}:
        for sort in "best", "score":
            query, seen, after = LinkQuery(group="story", sort=sort, **filters), [], None
            search = await scrambled.call(look_up, query.q)
            while not seen or after:
                page = await scrambled.call(find_link_ids, query, search, 4, after)
                seen, after = seen + page.items, page.next
            assert seen == [row[0] for row in await plainly(scrambled, query, query.status == "awaiting")]


@pytest.mark.parametrize("filters", [{}, {"kind": "all"}, {"min_score": 6}, {"q": "mill"}])
async def test_tabs_count_the_entries_of_each_list(scrambled, filters):
    query, since = LinkQuery(group="story", **filters), NOW - timedelta(hours=1)
    tabs = await scrambled.call(count_tabs, query, await scrambled.call(look_up, query.q), since)

    statuses = [row[1] for row in await plainly(scrambled, LinkQuery(status="all", **filters))]
    assert tabs.counts == {status: statuses.count(status) for status in get_args(Status)}
    assert (await scrambled.call(count_links, query)).count == statuses.count("awaiting")
    new = await plainly(scrambled, LinkQuery(added_after=since, **filters))
    assert tabs.new == (0 if query.q else len(new))
