from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from inbound.ranking.grouping.headlines import Headline
from inbound.ranking.grouping.joins import find_joins
from inbound.ranking.meaning import DEFAULT_MODEL, SentenceModel

IDS = count(1)


@pytest.fixture(scope="module")
def embed():
    return SentenceModel(DEFAULT_MODEL).embed


def link(title, address=None, *, day=0, publication=None, summary=None):
    """Without an address it is behind a tracker; without a publication it has one of its own."""
    number = next(IDS)
    return Headline(
        id=number,
        story_id=number,
        title=title,
        summary=summary,
        url=f"https://{address or f'clicks.example/{number}'}",
        site=address and address.partition("/")[0],
        publications=frozenset([publication or -number]),
        seen=datetime(2027, 1, 1, tzinfo=UTC) + timedelta(days=day),
    )


def joined(one, other, embed):
    return find_joins([other], [one], embed) == {other.id: one.id}


@pytest.mark.parametrize(
    ("title", "retitled"),
    [
        ("Heron 2: A Small Job Scheduler", "Show HN: Heron – scheduling jobs in a small way"),
        ("A Field Guide to Urban Foxes", "Urban foxes: a field guide (2021)"),
        ("Announcing Heron 2.0", "Heron 2 Released"),
        ("Heron 2: A Small Job Scheduler", "Heron – a job scheduler in 9 KB"),
        ("Heron: A Small Job Scheduler", "Heron"),
        ("Heron: A Small Job Scheduler", "Heron (GitHub Repo)"),
    ],
)
def test_an_article_retitled_behind_a_tracker_is_joined_weeks_later(embed, title, retitled):
    assert joined(link(title, "heron.example/blog"), link(retitled, day=20), embed)
    assert not joined(link(title, "heron.example/blog"), link(retitled, day=90), embed)


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        (
            "Engineers in Kelby poured oyster shells into the concrete, and the cracks closed by themselves.",
            True,
        ),
        ("A history of how ports have paid for their defences since the Middle Ages.", False),
    ],
)
@pytest.mark.parametrize("title", ["The secret of one town's sea wall", "Shellfish to the rescue"])
def test_unlike_titles_are_joined_if_their_summaries_give_the_same_details(embed, title, summary, expected):
    told = "Kelby's engineers mixed oyster shells into concrete that closes its own cracks."
    first = link("A harbour wall that heals", "post.example/1", summary=told)
    later = link(title, day=15, summary=summary)

    assert joined(first, later, embed) == expected


def test_titles_that_differ_in_one_name_stay_apart_though_their_summaries_are_alike(embed):
    summary = "Turbines met most of the demand on Sunday night, the grid operator said."
    first = link("Denmark sets a wind record", "post.example/1", summary=summary)
    later = link("Texas sets a wind record", day=15, summary=summary.replace("Sunday", "Friday"))

    assert not joined(first, later, embed)


def test_reports_of_one_event_are_joined_only_while_it_is_news(embed):
    first = link("Harbour council votes to rebuild the storm-damaged sea wall", "post.example/1")
    title = "Sea wall will be rebuilt after harbour council vote"

    assert joined(first, link(title, "herald.example/2"), embed)
    assert not joined(first, link(title, "herald.example/2", day=12), embed)


@pytest.mark.parametrize(
    ("title", "other"),
    [
        ("Heron 2.1 Released", "Heron 2.2 Released"),
        ("Heron 3.0 Beta", "Heron 3.0 Released"),
        ("Restoring a Water Mill by Hand, Part 1", "Restoring a Water Mill by Hand, Part II"),
        ("Restoring a Water Mill by Hand", "Restoring a Water Mill by Hand: part two"),
        ("Restoring a Water Mill by Hand (1/2)", "Restoring a Water Mill by Hand (2/2)"),
        ("Restoring a Water Mill by Hand", "Restoring a Water Mill by Hand II"),
        ("Allotment jobs for March and beyond", "Allotment jobs for April and beyond"),
        ("This Week in River Science", "This Week in River Science"),
        ("The Week in River Science", "The Week in River Science"),
        ("Reader Letters", "Reader Letters"),
        ("Why harbour walls keep on moving", "Re: Why harbour walls keep on moving"),
        ("When to Dredge a Harbour", "When Not to Dredge a Harbour"),
        ("Heron: A Small Job Scheduler for Go", "Egret: A Small Job Scheduler for Go"),
        ("Understanding the Ruby Garbage Collector", "Understanding the Go Garbage Collector"),
    ],
)
@pytest.mark.parametrize("with_model", [True, False])
def test_sequels_sections_and_look_alikes_stay_apart(embed, title, other, with_model):
    assert not joined(link(title), link(other, day=8), embed if with_model else None)


def test_a_title_without_a_number_does_not_chain_two_releases(embed):
    links = [
        link(f"Heron{version}: A Small Job Scheduler", day=n) for n, version in enumerate([" 1", "", " 2"])
    ]

    assert find_joins(links, [], embed) == {links[1].id: links[0].id}


@pytest.mark.parametrize(("later_summary", "expected"), [("On the tides.", True), ("On the bees.", False)])
def test_a_publications_own_title_is_a_repeat_or_a_section_by_its_summary(later_summary, expected):
    title = "Notes from the Harbour Master"
    first = link(title, publication=1, summary="On the tides.")

    assert joined(first, link(title, publication=1, summary=later_summary, day=7), None) == expected


@pytest.mark.parametrize(
    "title", ["Why harbour walls keep moving inland", "항구의 방파제는 왜 계속 움직이는가"]
)
@pytest.mark.parametrize("with_model", [True, False])
def test_one_title_behind_two_trackers_is_joined_in_any_script(embed, title, with_model):
    assert joined(link(title), link(title, day=9), embed if with_model else None)


def test_a_title_without_words_joins_nothing(embed):
    assert find_joins([link("🎉"), link("🎉"), link("The")], [], embed) == {}
