import asyncio

import pytest

from benchmarks.ranking import simulate
from inbound.library.read.links import LinkQuery
from inbound.library.read.publications import find_publications
from inbound.library.triage import rescoring
from inbound.library.triage.decisions import discard_matching, set_status
from inbound.library.write.shelve import shelve
from tests.support.library import arrival, link

FRESH = 6.0


def points(found):
    return {reason.factor: reason.points for reason in found.reasons}


@pytest.fixture
async def shelf(library):
    await library.receive(
        link("read", "The trouble with compilers", by="Ada"),
        link("same-author", "Gardening", by="Ada"),
        link("same-word", "Compilers today", by="Grace"),
        link("unrelated", "The joy of sailing with friends", by="Linus"),
    )
    return library


@pytest.mark.parametrize(
    ("status", "author", "word"),
    [("liked", 0.3, 0.2), ("discarded", -0.3, -0.2), ("discarded_after_review", -0.15, -0.1)],
)
async def test_one_decision_nudges_the_author_and_the_words_but_not_stop_words(shelf, status, author, word):
    await shelf.decide(status, "read")
    expected = {"same-author": FRESH + author, "same-word": FRESH + word, "unrelated": FRESH}
    assert await shelf.scores() == pytest.approx(expected)


async def test_many_decisions_move_a_score_a_lot_and_a_new_link_starts_with_it(library):
    await library.receive(*(link(f"{n}", "Rust compilers", by="Ada") for n in range(40)))
    await library.decide("liked", *map(str, range(40)))
    for publication in range(3):
        await library.receive(
            link("new", "Rust compilers again", by="Ada"), sender=f"news@{publication}.example"
        )

    new = await library.get("new")
    assert 9 < new.score <= 10
    assert new.score == pytest.approx(5 + sum(points(new).values()))
    assert [reason.text for reason in new.reasons] == [
        "You tend to like this author",
        "You have liked titles with “compilers”, “rust”",
        "First seen in the last day",
        "Carried by 3 publications",
    ]


async def test_undo_is_exact_even_after_the_title_has_changed(shelf):
    before = await shelf.scores()
    await shelf.receive(link("cited", "sailing", kind="mention", by="Linus"))
    await shelf.decide("liked", "read", "cited")
    await shelf.decide("discarded", "read")
    await shelf.receive(link("cited", "Gardening", by="Grace"))
    await shelf.decide("awaiting", "read", "cited")
    assert await shelf.scores() == before | {"cited": FRESH}


async def test_repeating_a_decision_counts_once(shelf):
    read = await shelf.get("read")
    changed = await asyncio.gather(*(shelf.call(set_status, [read.id], "liked") for _ in range(3)))
    await shelf.decide("discarded", "unrelated")

    assert sorted(changed) == [[], [], [read.id]]
    (publication,) = (await shelf.call(find_publications)).items
    assert (publication.liked, publication.discarded, publication.like_rate) == (1, 1, 0.5)


async def test_only_links_whose_score_changes_are_rewritten(shelf, pipeline):
    before = await pipeline.rows("SELECT url, ctid FROM links")
    await shelf.decide("liked", "read")
    await shelf.rescore()
    untouched = set(before) & set(await pipeline.rows("SELECT url, ctid FROM links"))
    assert [url for url, _ in untouched] == ["https://stories.example/unrelated"]


async def test_issues_of_one_publication_count_once(library):
    for sender in ("a@one.example", "a@one.example", "b@two.example", "a@one.example"):
        await library.receive(link("a"), sender=sender)
    assert points(await library.get("a"))["publications"] == 0.5


async def test_recency_fades_over_thirty_days_and_then_rests(library, pipeline):
    await library.receive(link("new"))
    await library.receive(link("archived"), days_ago=400)
    assert await library.scores() == {"new": 6, "archived": 4}

    await library.rescore(days_on=15)
    assert await library.scores() == {"new": 5, "archived": 4}
    await library.rescore(days_on=90)
    assert await pipeline.rows("SELECT DISTINCT score, ages_at FROM links") == [(4, None)]


async def test_mail_that_was_scored_before_a_decision_and_commits_after_it_follows_too(shelf):
    read = await shelf.get("read")
    async with shelf.pool.connection() as worker, worker.transaction():
        await shelve(worker, arrival(link("late", "Compilers")), ())
        await shelf.call(set_status, [read.id], "liked")
        running = asyncio.create_task(shelf.rescore())
        await shelf.until_blocked(running)
    await running
    assert (await shelf.get("late")).score > FRESH


async def test_rescoring_that_runs_out_of_time_enqueues_the_rest(shelf, pipeline, monkeypatch):
    await shelf.call(set_status, [(await shelf.get("read")).id], "liked")
    monkeypatch.setattr(rescoring, "BATCH_LINKS", 1)
    monkeypatch.setattr(rescoring, "WORK_SECONDS", 0)

    for moved in (1, 2):
        await shelf.rescore()
        assert sum(score > FRESH for score in (await shelf.scores()).values()) == moved
        assert await pipeline.count("procrastinate_jobs") == 1 + moved


async def test_bulk_discard_takes_the_waiting_matches_only(shelf):
    await shelf.decide("liked", "read")
    discarded = await shelf.call(discard_matching, LinkQuery(status="all", q="compilers"))
    assert discarded == [(await shelf.get("same-word")).id]
    assert await shelf.names(status="discarded") == ["same-word"]


async def test_fifty_decisions_give_a_far_better_top_ten_than_the_date(pool):
    outcome = await simulate(pool, readers=3)
    assert outcome.by_score >= max(6, 2 * outcome.by_date)
