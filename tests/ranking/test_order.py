import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from inbound.ranking import space, taste
from inbound.ranking.meaning import DEFAULT_MODEL, SentenceModel
from inbound.ranking.mixing import Mixer
from inbound.ranking.model import FACTORS, Example, Features, Interest, Score
from inbound.ranking.scoring import LEAST_POINTS, Scorer
from inbound.ranking.space import Space
from inbound.ranking.vectors import pack
from inbound.ranking.words import pack_words, telling_summary, unpack_numbers

NOW = datetime(2027, 1, 1, tzinfo=UTC)


def story(number, title, publication=1, days=0, site=None, vector=None):
    seen = NOW - timedelta(days=days)
    return Features(number, "article", seen, pack_words(title), vector, site, None, [publication])


def ranked(links, liked=(), discarded=(), interests=()):
    examples = [Example(links[n], "liked") for n in liked] + [
        Example(links[n], "discarded") for n in discarded
    ]
    waiting = [link for link in links if link.id not in {*liked, *discarded}]
    mixed = Mixer(examples).mix(Scorer(examples, interests, Space(links)).score(waiting, NOW))
    return [score for _, score in sorted(mixed, key=lambda pair: -pair[0])]


def ids(scores):
    return [score.link_id for score in scores]


@pytest.fixture
def topics():
    """Link n is on topic n % 10."""
    chance = random.Random(0)

    def title(topic):
        return " ".join(
            [f"topic{topic}x{n}" for n in chance.sample(range(4), 2)] + [f"w{chance.randrange(99)}"]
        )

    return [story(n, title(n % 10), days=n % 7, site=f"site{n % 13}.example") for n in range(200)]


def test_likes_alone_teach_and_so_do_discards(topics):
    assert {n % 10 for n in ids(ranked(topics, liked=range(0, 50, 10)))[:10]} == {0}
    assert {n % 10 for n in ids(ranked(topics, discarded=range(0, 50, 10)))[-10:]} == {0}


def test_discards_alone_make_nothing_a_favourite_and_likes_alone_condemn_nothing():
    """There are two subjects, so each link is either like the judged ones or their very opposite."""
    axes = np.eye(64, dtype=np.float32)
    links = [story(n, f"word{n}", vector=pack(axes[n % 2] + 0.1)) for n in range(100)]
    after_discards = [one.score for one in ranked(links, discarded=range(0, 20, 2))]
    after_likes = [one.score for one in ranked(links, liked=range(0, 20, 2))]
    assert min(after_discards) < 4 and 5.2 < max(after_discards) < 5.7
    assert max(after_likes) > 6 and 4.6 < min(after_likes) < 5


def test_scores_use_their_range_and_their_points_add_up(topics):
    scores = ranked(topics, liked=range(0, 100, 10), discarded=range(1, 100, 10))
    assert 0 <= scores[-1].score < 2.5 and 7.5 < scores[0].score <= 10
    assert all(round(100 * score.score) == 500 + sum(unpack_numbers(score.points)) for score in scores)


def test_no_reason_of_taste_is_tiny_unless_the_score_is_about_neutral(topics):
    scores = ranked(topics, liked=range(0, 100, 10), discarded=range(1, 100, 10))
    clear = [unpack_numbers(one.points)[: FACTORS.index("more")] for one in scores if abs(one.score - 5) > 1]
    assert min(abs(points) for each in clear for points in each if points) >= LEAST_POINTS - 2


def test_freshness_gets_no_points_of_taste(topics):
    scores = ranked(topics, liked=[0])
    assert max(unpack_numbers(one.points)[FACTORS.index("recency")] for one in scores) in (17, 18)


def test_a_filler_word_counts_in_an_interest():
    links = [story(n, title) for n, title in enumerate(["Business news", "A small business", "Lots"])]
    assert ids(ranked(links, interests=[Interest(1, True, pack_words("small business"), None)])) == [1, 0, 2]


def test_a_filler_word_is_no_reason():
    titles = ["Lots of good tide tables", "Tide pools", "Lots of good socks"]
    tides, socks = ranked([story(n, title) for n, title in enumerate(titles)], liked=[0])
    assert (tides.words, socks.words) == (pack_words("tide"), b"")


@pytest.mark.parametrize("latest", [60, 2000])
def test_a_link_gains_from_its_neighbours_and_names_nothing_of_theirs(monkeypatch, latest):
    """Link n is on subject n % 10. Those on subject 0 have a word that was liked, except link 70."""
    monkeypatch.setattr(space, "LATEST_STORIES", latest)
    axes = np.eye(64, dtype=np.float32)
    links = [
        story(n, "tide" if n % 10 == 0 and n != 70 else f"w{n}", vector=pack(axes[n % 10])) for n in range(99)
    ]
    links.append(story(99, "tide", vector=pack(axes[20])))
    *first, unrelated = ranked(links, liked=[99])[:11]
    assert sorted(ids(first)) == list(range(0, 99, 10))
    assert [one.link_id for one in first if not unpack_numbers(one.points)[FACTORS.index("keywords")]] == [70]
    assert first[-1].score > unrelated.score + 0.5


def test_a_site_counts_only_in_a_direction_that_was_decided(topics):
    liked, discarded = range(0, 60, 10), range(1, 120, 20)
    for score in ranked(topics, liked, discarded):
        if points := unpack_numbers(score.points)[FACTORS.index("site")]:
            assert topics[score.link_id].site in {
                topics[n].site for n in (liked if points > 0 else discarded)
            }


def test_a_site_that_is_all_its_publication_links_to_does_not_count_twice():
    own = [story(n, f"word{n}", publication=1, site="own.example") for n in range(40)]
    digest = [story(n, f"word{n}", publication=2, site=f"site{n % 10}.example") for n in range(40, 80)]
    points = {one.link_id: unpack_numbers(one.points) for one in ranked(own + digest, liked=[0, 1, 40, 50])}
    site = FACTORS.index("site")
    assert points[60][site] > 5 * points[2][site] > 0


def test_a_site_that_every_publication_links_to_says_little():
    sites = ["video.example", "niche.example", *(f"site{n}.example" for n in range(8))]
    links = [
        story(n, f"word{n}", publication=n // 10 if n % 10 != 1 else 0, site=sites[n % 10])
        for n in range(100)
    ]
    points = {one.link_id: unpack_numbers(one.points) for one in ranked(links, liked=[10, 11])}
    assert points[21][FACTORS.index("site")] > 3 * points[20][FACTORS.index("site")]


def test_freshness_breaks_ties_and_does_not_drown_taste():
    titles = ["Tide tables", "Tide pools", "Chess openings", "Knitting socks"]
    links = [
        story(n, title, days=days) for n, (title, days) in enumerate(zip(titles, (0, 300, 9, 0), strict=True))
    ]
    assert ids(ranked(links, liked=[0])) == [1, 3, 2]


def test_the_top_mixes_publications_unless_taste_says_otherwise():
    links = [story(n, f"word{n}", publication=n // 20, days=n // 20) for n in range(60)]
    assert ids(ranked(links))[:6] == [0, 20, 40, 1, 21, 41]

    links[:8] = [story(n, f"tide word{n}", publication=0) for n in range(8)]
    assert ids(ranked(links, liked=[0, 1, 2]))[:5] == [3, 4, 5, 6, 7]


@pytest.mark.parametrize(("own_likes", "other_likes", "places"), [(0, 0, 8), (5, 20, 12), (15, 0, 16)])
def test_a_publications_places_follow_its_part_of_the_likes_and_leave_room(own_likes, other_likes, places):
    liked = [story(n, "tide", publication=0 if n < own_likes else 99) for n in range(own_likes + other_likes)]
    scores = [Score(n, 7.0, b"", b"", None, None, None, "article", NOW, [0]) for n in range(40)]
    scores += [scores[0]._replace(link_id=n, score=6.15, publication_ids=[n]) for n in range(40, 80)]
    mixed = Mixer([Example(link, "liked") for link in liked]).mix(scores)
    assert sum(one.link_id < 40 for _, one in sorted(mixed, reverse=True)[:20]) == places


def test_a_few_likes_in_one_publication_leave_room_at_the_top():
    favourite = [story(n, f"tide word{n}", publication=0) for n in range(40)]
    others = [story(n, f"word{n}", publication=n % 9 + 1) for n in range(40, 100)]
    top = ids(ranked(favourite + others, liked=[0, 1, 2]))[:20]
    assert 7 <= sum(link_id < 40 for link_id in top) <= 12


def test_text_that_the_model_cannot_read_ranks_as_by_its_words():
    titles = ["데이터베이스 색인 설계", "김치 담그는 법", "데이터베이스 백업 전략", "제주도 여행 일정"]
    vectors = map(pack, SentenceModel(DEFAULT_MODEL).embed(titles))
    plain = [story(n, title) for n, title in enumerate(titles)]
    with_model = [link._replace(vector=vector) for link, vector in zip(plain, vectors, strict=True)]
    assert ranked(with_model, liked=[0]) == ranked(plain, liked=[0])
    assert ids(ranked(plain, liked=[0]))[0] == 2


def test_without_a_model_interests_go_by_their_words():
    links = [story(0, "Chess openings"), story(1, "Knitting socks"), story(2, "Tide tables")]
    interests = [Interest(7, True, pack_words("tides"), None), Interest(8, False, pack_words("chess"), None)]
    assert [(one.link_id, one.more_id, one.less_id) for one in ranked(links, interests=interests)] == [
        (2, 7, None),
        (1, None, None),
        (0, None, 8),
    ]


def test_an_empty_library_has_no_scores():
    assert ranked([]) == []


def test_the_solver_agrees_with_a_direct_solution():
    chance = np.random.default_rng(0)
    rows, targets = chance.normal(size=(60, 20)), chance.normal(size=60)
    matrix = rows @ rows.T + 4 * np.eye(60)
    assert taste._solve(lambda weights: matrix @ weights, targets) == pytest.approx(
        np.linalg.solve(matrix, targets), abs=1e-3
    )


def test_a_line_of_counters_is_no_summary_in_any_script():
    counters = ["example.org | 12k points | 4 comments", "12 ポイント", "12 条评论", "댓글 12개"]
    summaries = ["A tiny queue", "데이터베이스 색인 설계", "数据库索引设计"]
    assert list(filter(telling_summary, counters + summaries)) == summaries
