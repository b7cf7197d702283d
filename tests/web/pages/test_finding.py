"""Search, the filter by date, what is new, and archiving many."""

import asyncio
import re
from html import unescape

import pytest

from inbound.web.pages import interests, visits
from tests.support.library import link
from tests.support.processes import eventually
from tests.support.reading import digest, essay, indexed
from tests.support.web import HTML


def titles(page):
    return sorted(re.findall(r'<h2 dir="auto" id="title-\d+"><a[^>]*>([^<]*)', page.text))


async def test_one_search_finds_stories_of_any_status_and_passages_of_issues(api, pipeline, library):
    await pipeline.deliver(digest(["violins", "gardens"]))
    await pipeline.deliver(essay(html="<p>He kept two violins &lt;b&gt; in the lamp room.</p>"))
    await library.decide("archived", "violins")
    await indexed(pipeline)

    page = await api.get("/?q=violins")

    assert "All you should know of violins" in titles(page) and "of gardens" not in titles(page)
    assert "two <mark>violins</mark> &lt;b&gt; in the lamp room" in page.text
    assert "<mark>violins</mark>" in (await api.get("/mail?q=violins&sort=date")).text
    for view in ("/", "/mail"):
        assert "Nothing matches" in (await api.get(view, params={"q": '"room lamp"'})).text


async def test_the_filter_by_date_includes_both_days(api, library):
    for name, days_ago in [("old", 9), ("first", 5), ("last", 3), ("new", 0)]:
        await library.receive(link(name), days_ago=days_ago)
    first, last = [(await library.get(name)).first_seen.date() for name in ("first", "last")]

    assert titles(await api.get(f"/?first_day={first}&last_day={last}")) == ["first", "last"]
    assert (await api.get("/?first_day=soon", headers=HTML)).status_code == 400


@pytest.mark.parametrize(
    ("zone", "day"), [("America/Los_Angeles", 9), ("Asia/Tokyo", 10), ("../nowhere", 10)]
)
async def test_days_are_the_readers_own(client, settings, pipeline, library, zone, day):
    await library.receive(link("late"))
    await pipeline.rows("UPDATE links SET first_seen = '2024-03-10 03:00Z', last_seen = '2024-03-10 03:00Z'")
    await client.post("/sign-in", data={"token": settings.api_token, "zone": zone})

    page = await client.get(f"/?first_day=2024-03-{day:02}&last_day=2024-03-{day:02}")

    assert titles(page) == ["late"] and f">{day} Mar 2024</time>" in page.text
    assert titles(await client.get("/?first_day=0001-01-01&last_day=9999-12-31")) == ["late"]


async def test_what_came_since_the_last_visit_is_new_for_one_visit(api, library):
    await library.receive(link("seen"))
    assert "new since" not in (await api.get("/")).text
    await library.receive(link("fresh"), days_ago=40)
    api.cookies.delete(visits._BEFORE_THIS_VISIT)  # as it does after a pause

    for _ in range(2):
        (address,) = re.findall(r'href="([^"]+)">1 new since your last visit', (await api.get("/")).text)
    assert titles(await api.get(unescape(address))) == ["fresh"]

    api.cookies.delete(visits._BEFORE_THIS_VISIT)
    assert "new since" not in (await api.get("/")).text


async def test_archiving_the_older_stories_of_a_search_leaves_the_rest(api, library):
    await library.receive(link("a", "Old tides"), link("b", "Old maps"), days_ago=9)
    await library.receive(link("c", "New tides"))

    offer = (await api.get("/archive-many?q=tides&status=awaiting")).text
    assert re.findall(r">Archive (\d+ \w+)", offer) == ["2 stories", "1 story"]
    older = unescape(re.findall(r'action="(/archive-many[^"]*)"', offer)[1])

    assert "did=archive" in (await api.post(older)).headers["location"]
    assert await library.names(status="archived") == ["a"]
    assert "did=nothing" in (await api.post(older)).headers["location"]


async def test_a_search_of_an_old_archive_offers_to_archive_its_older_part(api, library):
    for name, days_ago in [("a", 2100), ("b", 2010), ("c", 2000)]:
        await library.receive(link(name, "Old tides"), days_ago=days_ago)

    (address,) = re.findall(r'href="(/archive-many[^"]*)"', (await api.get("/?q=tides")).text)
    offer = (await api.get(unescape(address))).text

    assert re.findall(r">Archive (\d+) ", offer) == ["3", "2", "1"]
    assert re.findall(r"All but the newest (.+)", offer) == ["day", "two weeks"]
    await library.decide("archived", "a", "b", "c")
    assert "/archive-many?" not in (await api.get("/?q=tides")).text


async def test_a_search_marks_a_blocked_story_and_keeps_it_off_waiting(api, library):
    await library.receive(link("a", "Tides on sale"), link("b", "Tides at night"))
    await api.put("/api/interests", json={"blocked": ["on sale"]})

    rows = (await api.get("/?q=tides")).text.split('class="row link"')[1:]

    assert sorted(("on sale" in row, ">Blocked<" in row) for row in rows) == [(False, False), (True, True)]
    assert titles(await api.get("/?q=tides&status=awaiting")) == ["Tides at night"]


async def test_the_filter_tells_publications_of_one_name_apart(api, library, pipeline):
    for sender, name in [("a@one.example", "Weekly"), ("b@two.example", "Weekly"), ("c@x.example", "Daily")]:
        await library.receive(link(sender), sender=sender, name=name)

    async def options():
        return re.findall(r'<option value="\d+">([^<]*)', (await api.get("/")).text)

    assert await options() == ["Daily", "Weekly (a@one.example)", "Weekly (b@two.example)"]
    await pipeline.rows("UPDATE publications SET address = 'a@one.example'")
    assert await options() == ["Daily", "Weekly (id 1)", "Weekly (id 2)"]


async def test_an_empty_list_names_its_cause(api, library):
    await library.receive(link("a"))
    assert "is after the To date" in (await api.get("/?first_day=2024-03-02&last_day=2024-03-01")).text
    assert (
        "No stories here" in (await api.get("/?publication=1&first_day=2024-03-01&last_day=2024-03-01")).text
    )

    await api.put("/api/senders/@weekly.example", json={"rule": "mute"})
    assert "This publication is muted" in (await api.get("/?publication=1")).text
    await api.delete("/api/senders/@weekly.example")
    await api.patch("/api/publications/1", json={"muted": True})
    assert "This publication is muted" in (await api.get("/?publication=1")).text


@pytest.mark.parametrize(("is_done", "notice"), [(True, "interests"), (False, "interests-later")])
async def test_saving_interests_waits_for_the_new_order(api, pipeline, monkeypatch, is_done, notice):
    monkeypatch.setattr(interests, "PATIENCE_SECONDS", 30 if is_done else 0.2)
    await pipeline.rows("INSERT INTO procrastinate_workers (last_heartbeat) VALUES (now())")

    saving = asyncio.create_task(api.post("/interests", data={"more": "tides"}))
    await eventually(lambda: pipeline.count("interests"))
    if is_done:
        await pipeline.rows("DELETE FROM procrastinate_jobs")

    assert (await saving).headers["location"] == f"/?did={notice}"
