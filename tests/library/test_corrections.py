"""A publication's template: stories, then a block of its own that is set in another style."""

import pytest

from inbound.library import corrections
from inbound.library.write.model import Contents
from inbound.library.write.revise import revise
from tests.support.library import arrival
from tests.support.stories import BLURB, links, tracker

SHOP = "Our tide tables for the year are in"


def issue(number, promotion=None):
    stories = "".join(
        f'<h2><a href="https://a.example/story-{number}{x}">Story {x} of week {number}</a></h2><p>{BLURB}</p>'
        for x in "abc"
    )
    promotion = promotion or f"Desk note of week {number}"
    return links(
        f'{stories}<p>From the <a href="https://a.example/aside-{number}">harbour log</a>. {BLURB}</p>'
        f'<h4>From our desk</h4><h3><a href="{tracker(number)}">{promotion}</a></h3>'
        f"<p>Only {number} left in the cupboard.</p>"
    )


async def kinds(library):
    return {link.title: link.kind for link in (await library.links(status="all", kind="all")).values()}


async def listed(library):
    return sorted(link.title for link in (await library.links()).values() if "Story" not in link.title)


async def correct(library, title, kind):
    everything = (await library.links(status="all", kind="all")).values()
    link_id = min(link.id for link in everything if link.title == title)
    assert await library.call(corrections.correct, link_id, kind)
    return link_id


@pytest.mark.parametrize("together", [False, True], ids=["one by one", "in one batch"])
async def test_what_recurs_in_every_issue_is_listed_once_whatever_its_tracker(library, together):
    arrivals = [arrival(*issue(number, SHOP)) for number in range(4)]
    for batch in [arrivals] if together else [[one] for one in arrivals]:
        await library.store(*batch)
    assert await listed(library) == [SHOP]
    assert len(await library.names()) == 13


async def test_an_issue_that_is_sent_again_keeps_its_stories(library):
    for _ in range(4):
        last = await library.receive(*issue(1))
    await library.call(lambda c: c.execute("DELETE FROM newsletters WHERE id <> %s", [last]))
    said = await library.call(lambda c: c.execute("SELECT FROM newsletter_links WHERE kind = 'article'"))
    assert said.rowcount == 4


async def test_a_correction_holds_for_that_place_in_later_issues_of_that_publication(library):
    await library.receive(*issue(1), days_ago=3)
    await library.receive(*issue(2), days_ago=2)
    await library.receive(*issue(3), days_ago=1)
    await correct(library, "Desk note of week 2", "sponsor")
    await library.receive(*issue(4))
    await library.receive(*issue(5), sender="post@other.example", name="Other")
    assert await listed(library) == ["Desk note of week 1", "Desk note of week 5"]
    assert (await kinds(library))["Desk note of week 4"] == "sponsor"
    assert len(await library.names()) == 17


async def test_a_mention_can_be_made_a_story(library):
    await library.receive(*issue(1))
    await correct(library, "harbour log", "article")
    await library.receive(*issue(2))
    assert {"aside-1", "aside-2"} <= set(await library.names())


async def test_correcting_one_of_the_main_stories_does_not_empty_later_issues(library):
    await library.receive(*issue(1))
    await correct(library, "Story c of week 1", "mention")
    await library.receive(*issue(2))
    assert [(await kinds(library))[f"Story {x} of week 2"] for x in "abc"] == [
        "article",
        "article",
        "mention",
    ]


async def test_a_correction_survives_reprocessing_and_other_sources(library):
    arrivals = [arrival(*issue(1)), arrival(*issue(2))]
    ids = await library.store(*arrivals)
    await correct(library, "Desk note of week 1", "mention")
    for newsletter_id, one in zip(ids, arrivals, strict=True):
        await library.call(revise, newsletter_id, one.mail, Contents(one.contents.links))
    await library.receive(*issue(1), sender="post@other.example", name="Other")
    assert await listed(library) == []


@pytest.mark.parametrize("decided", [False, True])
async def test_undoing_restores_the_link_and_all_that_followed_it(library, decided):
    await library.receive(*issue(1))
    link_id = await correct(library, "harbour log", "article")
    await library.receive(*issue(2))
    if decided:
        await library.decide("liked", "aside-1")
    assert await library.call(corrections.correction_of, link_id) == "article"
    assert await library.call(corrections.forget, link_id)
    await library.receive(*issue(3))
    assert [(await library.get(f"aside-{n}")).kind for n in (1, 2, 3)] == ["mention"] * 3
    assert not await library.call(corrections.forget, link_id)


async def test_there_is_nothing_to_correct_without_a_link(library):
    assert not await library.call(corrections.correct, 404, "mention")


async def test_the_api_corrects_and_undoes(api, library):
    await library.receive(*issue(1))
    path = f"/api/links/{(await library.get('story-1a')).id}/kind"
    assert (await api.put(path, json={"kind": "sponsor"})).json()["kind"] == "sponsor"
    assert (await api.put(path, json={"kind": "chrome"})).status_code == 400
    assert (await api.delete(path)).json()["kind"] == "article"
    assert (await api.put("/api/links/404/kind", json={"kind": "mention"})).status_code == 404


def sections(number, style="", **sizes):
    return links(
        "".join(
            f"<h1>{name}</h1>"
            + "".join(
                f'<p><a style="font-weight:bold;{style}" href="https://a.example/{name}-{number}-{n}">'
                f"{name} item {n} of week {number}</a><br>{BLURB}</p>"
                for n in range(size)
            )
            for name, size in sizes.items()
        )
    )


@pytest.mark.parametrize(("first", "later", "gone"), [(6, 12, 12), (2, 12, 12), (2, 4, 4), (30, 40, 1)])
async def test_a_correction_takes_a_section_of_any_size_but_not_the_main_series(library, first, later, gone):
    await library.receive(*sections(1, Reading=12, Clouds=first), days_ago=2)
    await library.receive(*sections(2, Reading=17, Clouds=later), days_ago=1)
    link_id = (await library.get("Clouds-1-0")).id
    changed = await library.call(corrections.correct, link_id, "mention")
    assert changed == [link_id, *[(await library.get(f"Clouds-2-{n}")).id for n in range(gone)]]
    assert list((await kinds(library)).values()).count("mention") == 1 + gone
    assert await library.call(corrections.forget, link_id) == changed


@pytest.mark.parametrize(
    ("style", "kind"),
    [
        ("font-size:1.05em;color:#3366aa", "mention"),
        ("font-size:15px;color:#3568a8", "mention"),
        ("font-size:20px;color:#3366aa", "article"),
        ("color:#aa3333", "article"),
        ("color:rebeccapurple", "article"),
    ],
)
async def test_a_place_survives_only_what_a_reader_would_not_notice(library, style, kind):
    await library.receive(*sections(1, "color:#3366aa", Reading=6, Clouds=2), days_ago=3)
    await library.receive(*sections(2, style, Reading=6, Clouds=2), days_ago=2)
    await correct(library, "Clouds item 0 of week 1", "mention")
    await library.receive(*sections(3, style, Reading=6, CLOUDS=2))
    assert [(await library.get(name)).kind for name in ("Clouds-2-1", "CLOUDS-3-1")] == [kind, kind]
