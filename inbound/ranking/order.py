"""From taste, interests and age to a score, and from scores to the order of the list.

Each factor adds to a link's merit, of which 1 is a usual distance from the middle of the library.
The score is that merit, bent to lie between 0 and 10.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

import numpy as np

from inbound.ranking.interests import nearest_interests
from inbound.ranking.model import FACTORS, NEUTRAL, Example, Factor, Features, Interest, Score
from inbound.ranking.space import Space
from inbound.ranking.sparse import Numbers
from inbound.ranking.taste import Taste

BEND = 3.0  # a merit of 1 scores 6.6, of 2 scores 7.8, and of 4 scores 9
HALF_SURE_DECISIONS = 2  # after so many, taste counts half
INTEREST_MERIT = 7.0  # for a nearness of 1
PUBLICATIONS_MERIT = 0.4  # each time that the number of publications that carried a story doubles
FRESH_MERIT, FRESH_HALF_LIFE_DAYS = 0.1, 7
# A publication's links stand lower the more of its links are above them, by at most this merit.
CROWDING_MERIT, HALF_CROWDED_LINKS = 0.6, 4

_BLOCK_LINKS = 2000  # encoded at a time, which bounds memory
_WEAKER_SIDE = 0.3  # the least spread on one side of the middle, as a share of that on the other
_LEAST_SPREAD = 0.01  # so that where nothing is like the judged links, noise is not blown up


def rank(
    waiting: Sequence[Features],
    examples: Sequence[Example],
    interests: Sequence[Interest],
    sample: Sequence[Features],
    now: datetime,
) -> list[Score]:
    """`sample` is recent links of any status, so that saving or archiving a link changes no other score."""
    space = Space(sample, next((len(link.vector) for link in (*sample, *waiting) if link.vector), 1))
    taste = Taste(space, examples)
    sureness = len(examples) / (len(examples) + HALF_SURE_DECISIONS)
    judged = {example.link.id for example in examples}
    above, below = _spreads(space, taste, [link for link in sample if link.id not in judged])

    scores = []
    for block in _blocks(waiting):
        encoded = space.encode(block)
        pulls = taste.pulls(encoded)
        scale = sureness / np.where(sum(pulls.values()) > 0, above, below)
        more, more_ids = nearest_interests(encoded, [one for one in interests if one.wanted])
        less, less_ids = nearest_interests(encoded, [one for one in interests if not one.wanted])
        days = np.array([max((now - link.first_seen).days, 0) for link in block])
        merits: dict[Factor, Numbers] = {
            **{factor: pull * scale for factor, pull in pulls.items()},
            "more": INTEREST_MERIT * more,
            "less": -INTEREST_MERIT * less,
            "publications": PUBLICATIONS_MERIT * np.log2([len(link.publication_ids) or 1 for link in block]),
            "recency": FRESH_MERIT * 0.5 ** (days / FRESH_HALF_LIFE_DAYS),
        }
        evidence = taste.evidence(encoded, pulls)
        named = zip(evidence.words, evidence.similar_ids, more_ids, less_ids, strict=True)
        for link, points, names in zip(block, _points(merits), named, strict=True):
            score = (100 * NEUTRAL + sum(points)) / 100
            scores.append(Score(link.id, score, score, points, *names))
    return _mix(waiting, scores)


def _blocks(links: Sequence[Features]) -> Iterator[Sequence[Features]]:
    return (links[start : start + _BLOCK_LINKS] for start in range(0, len(links), _BLOCK_LINKS))


def _spreads(space: Space, taste: Taste, sample: Sequence[Features]) -> tuple[float, float]:
    """How far taste usually pulls a link up, and down. Each side has its own, so both use their range."""
    totals = [sum(taste.pulls(space.encode(block)).values()) for block in _blocks(sample)]
    pulls = np.hstack([0.0, *totals])
    above, below = (float(np.sqrt(2 * np.mean(side.clip(min=0) ** 2))) for side in (pulls, -pulls))
    least = max(_WEAKER_SIDE * max(above, below), _LEAST_SPREAD)
    return max(above, least), max(below, least)


def _points(merits: dict[Factor, Numbers]) -> list[list[int]]:
    """Each link's score above the neutral, in hundredths, shared among the factors by their merits."""
    each = np.stack([merits[factor] for factor in FACTORS], axis=1)
    exact = 100 * NEUTRAL * each / np.hypot(each.sum(axis=1, keepdims=True), BEND)
    points = np.round(exact)
    # The largest takes what rounding left over.
    points[np.arange(len(points)), np.abs(exact).argmax(axis=1)] += np.round(exact.sum(axis=1)) - points.sum(
        axis=1
    )
    return list(points.astype(int).tolist())


def _mix(links: Sequence[Features], scores: Sequence[Score]) -> list[Score]:
    ranked = sorted(
        zip(links, scores, strict=True),
        key=lambda pair: (pair[1].score, pair[0].first_seen, -pair[0].id),
        reverse=True,
    )
    seen: Counter[tuple[str, int]] = Counter()
    ahead = np.zeros(len(ranked))
    for row, (link, _) in enumerate(ranked):
        if link.publication_ids:
            source = min(((link.kind, one) for one in link.publication_ids), key=seen.__getitem__)
            ahead[row] = seen[source]
            seen[source] += 1
    shares = (np.array([score.score for _, score in ranked]) / NEUTRAL - 1).clip(-0.9999, 0.9999)
    merits = BEND * shares / np.sqrt(1 - shares**2) - CROWDING_MERIT * ahead / (ahead + HALF_CROWDED_LINKS)
    positions = NEUTRAL * (1 + merits / np.hypot(merits, BEND))
    return [
        score._replace(position=position)
        for (_, score), position in zip(ranked, positions.tolist(), strict=True)
    ]
