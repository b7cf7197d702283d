"""From scores to the order of the list, in which no publication fills the top."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence

import numpy as np

from inbound.ranking.model import BEND, NEUTRAL, Example, Score

# A publication's links stand lower the more of its links are above them, by at most this merit.
CROWDING_MERIT, HALF_CROWDED_LINKS = 0.6, 4
# Past its fair share of places, each further link loses this much more.
EXCESS_MERIT, MOST_EXCESS_MERIT = 0.4, 2.5
# That share grows with its part of the likes, but even a favourite leaves room on the first page.
LEAST_PLACES, MOST_PLACES, PLACES_FOR_ALL_LIKES = 8, 16, 44
_UNSEEN_LIKES = 30  # so that the first few likes make no favourite


class Mixer:
    def __init__(self, examples: Sequence[Example]) -> None:
        liked = [example.link for example in examples if example.status == "liked"]
        self._likes = Counter(number for link in liked for number in link.publication_ids)
        self._places_per_like = PLACES_FOR_ALL_LIKES / (len(liked) + _UNSEEN_LIKES)

    def mix(self, scores: Sequence[Score], hidden: Container[int] = ()) -> list[tuple[float, Score]]:
        """Each with its position: its score, less a little for each better link shown of its publication."""
        ranked = sorted(scores, key=lambda one: (one.score, one.first_seen, -one.link_id), reverse=True)
        seen: dict[str, Counter[int]] = defaultdict(Counter)
        ahead, likes = np.zeros((2, len(ranked)))
        for row, one in enumerate(ranked):
            if one.publication_ids:
                counts, sources = seen[one.kind], one.publication_ids
                source = min(sources, key=counts.__getitem__) if len(sources) > 1 else sources[0]
                ahead[row], likes[row] = counts[source], self._likes.get(source, 0)
                counts[source] += one.link_id not in hidden
        places = (LEAST_PLACES + self._places_per_like * likes).clip(max=MOST_PLACES)
        shares = (np.array([one.score for one in ranked]) / NEUTRAL - 1).clip(-0.9999, 0.9999)
        merits = BEND * shares / np.sqrt(1 - shares**2)
        merits -= CROWDING_MERIT * ahead / (ahead + HALF_CROWDED_LINKS)
        merits -= (EXCESS_MERIT * (ahead + 1 - places)).clip(0, MOST_EXCESS_MERIT)
        return list(zip((NEUTRAL * (1 + merits / np.hypot(merits, BEND))).tolist(), ranked, strict=True))
