from datetime import UTC, datetime, timedelta

import pytest

from inbound.library.paging import BadCursor
from inbound.library.read.links import LinkQuery, find_links
from inbound.library.triage import rescoring
from inbound.library.triage.decisions import archive_matching, undo
from inbound.library.triage.expiry import forget_old_records
from inbound.library.triage.interests import Interests, write_interests
from inbound.library.triage.meaning_model import why_no_meaning
from inbound.library.triage.rescoring import rescore
from inbound.ranking.meaning import DEFAULT_MODEL
from tests.support.library import link


def story(name, title, site, **more):
    return link(name, title, **more)._replace(site=site)


def reasons(found):
    return [reason.text for reason in found.reasons if reason.factor != "publication"]


@pytest.fixture
async def inbox(library):
    await library.receive(
        story("read", "Baking a sourdough loaf", "crumb.example", by="Ada"),
        story("subject", "Why bread dough needs yeast", "one.example"),
        story("word", "Baking enamel onto bicycle frames", "two.example"),
        story("site", "Our quarterly accounts", "crumb.example"),
        story("author", "Tuning a cello", "three.example", by="Ada"),
        story("unrelated", "Elections in Peru", "four.example"),
        story("engines", "Overhauling a jet turbine", "five.example"),
    )
    return library


async def test_a_like_lifts_what_is_alike_and_says_why(inbox):
    inbox.model = DEFAULT_MODEL
    await inbox.decide("liked", "read")
    await inbox.rescore()
    found = await inbox.links()

    assert set(list(found)[:4]) == {"subject", "word", "site", "author"}
    assert reasons(found["subject"])[0] == "Like “Baking a sourdough loaf”, which you liked"
    assert "You have liked stories with “baking”" in reasons(found["word"])
    assert "You have liked stories from crumb.example" in reasons(found["site"])
    assert reasons(found["author"])[0] == "You have liked stories by Ada"
    assert not any("Like “" in text for name in ("site", "author") for text in reasons(found[name]))
    for one in (await inbox.links(status="all")).values():
        assert one.score == pytest.approx(5 + sum(reason.points for reason in one.reasons))
    assert await inbox.call(why_no_meaning, DEFAULT_MODEL) is None


async def test_undo_is_exact_and_saving_or_archiving_teaches_nothing(inbox):
    await inbox.decide("liked", "read")
    await inbox.rescore()
    before = await inbox.scores()
    change = await inbox.decide("discarded", "site", "read")
    await inbox.rescore()
    assert (await inbox.scores())["word"] < 5 < before["word"]

    await inbox.call(undo, change.undo, ())
    await inbox.rescore()
    await inbox.decide("saved", "author")
    await inbox.decide("archived", "engines")
    await inbox.rescore()
    assert {
        name: found.score for name, found in (await inbox.links(status="all")).items() if name != "read"
    } == before


async def test_interests_give_an_order_before_any_decision(inbox):
    inbox.model = DEFAULT_MODEL
    await inbox.call(write_interests, Interests(more=["aircraft"], less=["politics"], blocked=[]))
    await inbox.rescore()
    first, *_, last = (await inbox.links()).values()
    assert reasons(first)[0] == "Perhaps related to “aircraft”, which you want more of"
    assert reasons(last)[0] == "Close to “politics”, which you want less of"
    assert (first.title, last.title) == ("Overhauling a jet turbine", "Elections in Peru")


async def test_blocked_phrases_hide_links_at_once_and_those_to_come(library):
    await library.receive(
        link("a", "Stock TIPS for June"), link("b", "Tips on making stock"), link("c", "如何选择数据库索引")
    )
    await library.call(write_interests, Interests([], [], ["stock tip", "数据库", "!!"]))
    assert await library.names() == ["b"]
    await library.receive(link("d", "More", summary="A stock-tip."), link("e", "Livestock tips"))
    await library.rescore()
    assert sorted(await library.names(blocked=True)) == ["a", "c", "d"]
    await library.call(write_interests, Interests([], [], []))
    assert len(await library.names()) == 5


async def test_a_model_that_cannot_be_loaded_is_reported_and_not_tried_again_at_once(
    inbox, pipeline, tmp_path
):
    inbox.model = str(tmp_path)
    await inbox.decide("liked", "read")
    await inbox.rescore()
    tried_at = await pipeline.value("SELECT tried_at FROM meaning_models")
    await inbox.rescore()

    assert await pipeline.value("SELECT tried_at FROM meaning_models") == tried_at
    assert "must hold tokenizer.json" in await inbox.call(why_no_meaning, inbox.model)
    assert set((await inbox.names())[:3]) == {"word", "site", "author"}


async def test_a_known_link_gains_from_another_publication(inbox):
    await inbox.rescore()
    await inbox.receive(story("engines", "Overhauling a jet turbine", "five.example"), sender="b@two.example")
    await inbox.rescore()
    assert reasons(await inbox.get("engines")) == ["Carried by 2 publications", "First seen in the last day"]


@pytest.mark.parametrize("status", ["awaiting", "all"])
async def test_paging_neither_skips_nor_repeats_while_scores_change(library, status):
    await library.receive(*(link(f"{n}", f"topic{n % 5} number{n}") for n in range(30)))
    seen, after = [], None
    while not seen or after:
        page = await library.call(find_links, LinkQuery(status=status), 7, after)
        assert page == await library.call(find_links, LinkQuery(status=status), 7, after)
        seen, after = seen + [found.url.rpartition("/")[2] for found in page.items], page.next
        await library.decide("liked", seen[-1])
        await library.decide("discarded", seen[-2])
        await library.rescore()
    assert sorted(seen, key=int) == [f"{n}" for n in range(30)] != seen


async def test_an_expired_cursor_is_refused(inbox):
    page = await inbox.call(find_links, LinkQuery(), 2)
    await forget_old_records(inbox.pool, datetime.now(UTC) + timedelta(days=8))
    with pytest.raises(BadCursor, match="expired"):
        await inbox.call(find_links, LinkQuery(), 2, page.next)


async def test_blocking_news_does_not_hide_what_is_new(library):
    await library.receive(link("a", "A new compiler"), link("b", "Compiler news"))
    await library.call(write_interests, Interests([], [], ["news"]))
    assert await library.names() == ["a"]


async def test_one_word_of_an_interest_is_not_called_close_to_it(library):
    await library.receive(link("a", "A history of walled cities"), link("b", "Clearing your shell history"))
    await library.call(write_interests, Interests(["history of cities"], [], []))
    await library.rescore()
    assert [reasons(found)[0] for found in (await library.links()).values()] == [
        "Close to “history of cities”, which you want more of",
        "Perhaps related to “history of cities”, which you want more of",
    ]


async def test_a_link_that_returns_with_new_words_is_ranked_by_them_at_once(library):
    await library.receive(link("read", "Baking a sourdough loaf"), link("back", "Here", kind="mention"))
    await library.decide("liked", "read")
    await library.rescore()
    change = await library.decide("archived", "back")
    await library.receive(link("back", "Baking rye"))

    await library.call(undo, change.undo, [])
    await rescore(library.pool, library.model, datetime.now(UTC))
    assert "You have liked stories with “baking”" in reasons(await library.get("back"))


async def test_a_digests_counters_make_no_two_stories_alike(library):
    titles = {"lisp": "Alan Kay on Lisp", "gmail": "Gmail launches add-ons", "scheme": "Lisp and Scheme"}
    await library.receive(
        *(
            story(
                name, title, f"{name}.example", summary=f"www.{name}.example | points: 8{n} | comments: 4{n}"
            )
            for n, (name, title) in enumerate(titles.items())
        )
    )
    library.model = DEFAULT_MODEL
    await library.decide("liked", "lisp")
    await library.rescore()
    found = await library.links()
    assert "You have liked stories with “lisp”" in reasons(found["scheme"])
    assert not any("liked" in text for text in reasons(found["gmail"]))


async def test_a_list_that_fills_again_renews_the_statistics_taken_while_it_was_empty(library, pipeline):
    await pipeline.rows("ALTER TABLE links SET (autovacuum_enabled = off)")
    await pipeline.rows("ALTER TABLE scores SET (autovacuum_enabled = off)")
    await library.receive(*(link(f"story{n}") for n in range(300)))
    await library.rescore()
    cleared = await library.call(archive_matching, LinkQuery())
    await library.rescore()
    await pipeline.rows("ANALYZE links, scores")

    await library.call(undo, cleared.undo, ())
    await library.rescore()
    for rows in ("scores", "links WHERE status = 'awaiting'"):
        [explained] = await pipeline.value(f"EXPLAIN (FORMAT json) SELECT FROM {rows}")
        assert explained["Plan"]["Plan Rows"] == 300


async def test_a_list_that_is_ranked_in_parts_gets_the_same_scores(inbox, monkeypatch):
    await inbox.decide("liked", "read")
    await inbox.rescore()
    whole = await inbox.scores()
    await inbox.decide("discarded", "read")
    await inbox.rescore()
    assert await inbox.scores() != whole

    monkeypatch.setattr(rescoring, "LINKS_AT_ONCE", 5)
    await inbox.decide("liked", "read")
    await inbox.rescore()
    assert await inbox.scores() == whole
