"""From taste, interests and age to a score.

Each factor adds to a link's merit, of which 1 is a usual distance from the middle of the library.
The score is that merit, bent to lie between 0 and 10.
"""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from inbound.ranking.interests import nearest_interests
from inbound.ranking.model import BEND, FACTORS, NEUTRAL, Example, Factor, Features, Interest, Score
from inbound.ranking.neighbours import Neighbours
from inbound.ranking.space import Space
from inbound.ranking.sparse import Keys, Numbers
from inbound.ranking.taste import Taste
from inbound.ranking.words import PACKED_TYPE, pack_numbers

HALF_SURE_DECISIONS = 2  # after so many, taste counts half
# Being unlike the discards is a weak reason to read a story, and being unlike the likes a weak one not to.
UNLIKENESS_SHARE = 0.25
INTEREST_MERIT = 7.0  # for a nearness of 1
PUBLICATIONS_MERIT = 0.4  # each time that the number of publications that carried a story doubles
FRESH_MERIT, FRESH_HALF_LIFE_DAYS = 0.1, 7
LEAST_POINTS = 10  # in hundredths; less is not worth a reason of its own

_TASTE_FACTORS = FACTORS.index("more")  # those before it are learned from decisions
_WEAKER_SIDE = 0.3  # the least spread on one side of the middle, as a share of that on the other
_LEAST_SPREAD = 0.01  # so that where nothing is like the judged links, noise is not blown up


class Scorer:
    def __init__(self, examples: Sequence[Example], interests: Sequence[Interest], space: Space) -> None:
        self._space, self._interests, self._taste = space, interests, Taste(space, examples)
        own = self._taste.pulls(space.latest)
        self._neighbours = Neighbours(space.latest, own)

        # How far taste usually pulls a link up, and down. Each side has its own, so both use their range.
        usual = np.sum([*self._neighbours.blend(space.latest, own).values()], axis=0)
        is_judged = np.isin(space.latest.ids, [example.link.id for example in examples])
        pulls = np.hstack([0.0, usual[~is_judged]])
        likes = sum(example.status == "liked" for example in examples)
        above, below = (float(np.sqrt(2 * np.mean(side.clip(min=0) ** 2))) for side in (pulls, -pulls))
        least = max(_WEAKER_SIDE * max(above, below), _LEAST_SPREAD)
        self._scales = (
            _sureness(likes, len(examples)) / max(above, least),
            _sureness(len(examples) - likes, len(examples)) / max(below, least),
        )

    def score(self, links: Sequence[Features], now: datetime) -> list[Score]:
        encoded = self._space.encode(links)
        pulls = self._neighbours.blend(encoded, self._taste.pulls(encoded))
        scale = np.where(sum(pulls.values()) > 0, *self._scales)
        more, more_ids = nearest_interests(encoded, [one for one in self._interests if one.wanted])
        less, less_ids = nearest_interests(encoded, [one for one in self._interests if not one.wanted])
        days = np.array([max((now - link.first_seen).days, 0) for link in links])
        merits: dict[Factor, Numbers] = {
            **{factor: pull * scale for factor, pull in pulls.items()},
            "more": INTEREST_MERIT * more,
            "less": -INTEREST_MERIT * less,
            "publications": PUBLICATIONS_MERIT * np.log2([len(link.publication_ids) or 1 for link in links]),
            "recency": FRESH_MERIT * 0.5 ** (days / FRESH_HALF_LIFE_DAYS),
        }
        evidence = self._taste.evidence(encoded, pulls)
        points = _points(merits)
        totals = ((100 * NEUTRAL + points.sum(axis=1)) / 100).tolist()
        named = zip(map(pack_numbers, evidence.words), evidence.similar_ids, more_ids, less_ids, strict=True)
        return [
            Score(link.id, total, packed, *names, link.kind, link.first_seen, link.publication_ids)
            for link, total, packed, names in zip(
                links, totals, map(np.ndarray.tobytes, points.astype(PACKED_TYPE)), named, strict=True
            )
        ]


def _sureness(agreeing: int, decisions: int) -> float:
    """How far taste may lift a link, given so many likes; or lower it, given so many discards."""
    by_agreeing, by_all = (count / (count + HALF_SURE_DECISIONS) for count in (agreeing, decisions))
    return (1 - UNLIKENESS_SHARE) * by_agreeing + UNLIKENESS_SHARE * by_all


def _points(merits: dict[Factor, Numbers]) -> Keys:
    """Each link's score above the neutral, in hundredths, shared among the factors by their merits."""
    each = np.stack([merits[factor] for factor in FACTORS], axis=1)
    exact = 100 * NEUTRAL * each / np.hypot(each.sum(axis=1, keepdims=True), BEND)
    # A faint pull of taste is put down to a stronger one that agrees with them all, so none changes sign.
    taste = exact[:, :_TASTE_FACTORS]
    agreeing = taste * np.sign(taste.sum(axis=1, keepdims=True))
    shown = np.abs(taste) >= LEAST_POINTS
    shown[np.arange(len(taste)), agreeing.argmax(axis=1)] = True
    bearers = (agreeing * shown).clip(min=0)
    hidden = (taste * ~shown).sum(axis=1, keepdims=True)
    taste[:] = taste * shown + hidden * bearers / bearers.sum(axis=1, keepdims=True).clip(min=1e-9)
    points = np.round(exact)
    left_over = np.round(exact.sum(axis=1)) - points.sum(axis=1)
    points[np.arange(len(points)), np.abs(exact).argmax(axis=1)] += left_over
    return np.asarray(points, np.int64)
