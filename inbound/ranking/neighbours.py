"""A link is judged together with the stories around it, which evens out chance likenesses to a judged one."""

import numpy as np

from inbound.ranking.model import Factor
from inbound.ranking.space import Encoded
from inbound.ranking.sparse import Numbers
from inbound.ranking.vectors import unit

# A story's nearness is how far its cosine is above the first. Sharing a publication adds the second.
NEAR, SAME_PUBLICATION = 0.25, 0.2
# The most that neighbours count, and the nearness of them all at which they count half of that.
NEIGHBOURS_SHARE, HALF_SURROUNDED = 0.7, 0.15

_ROWS_AT_ONCE = 64  # so that their cosines stay in the processor's cache

Pulls = dict[Factor, Numbers]


class Neighbours:
    def __init__(self, sample: Encoded, pulls: Pulls) -> None:
        """`pulls` are those of the sample."""
        order = np.argsort(sample.publications, kind="stable")
        self._publications = sample.publications[order]
        self._columns = {link_id: column for column, link_id in enumerate(sample.ids[order].tolist())}
        self._subjects = np.ascontiguousarray(unit(sample.subjects[order]).T)
        self._values = np.stack([np.ones(len(sample.ids)), *pulls.values()], axis=1, dtype=np.float32)[order]

    def blend(self, links: Encoded, pulls: Pulls) -> Pulls:
        nearness, *sums = self._sums(links).T
        scale = NEIGHBOURS_SHARE / (nearness + HALF_SURROUNDED)
        share, added = scale * nearness, dict(zip(pulls, scale * sums, strict=True))
        # So that reasons stay true, a factor gets no more from neighbours than they took from it.
        # The rest is put down to what made them neighbours: their meaning.
        blended = {
            factor: (1 - share) * pull + added[factor].clip(*np.sort([0 * pull, share * pull], axis=0))
            for factor, pull in pulls.items()
        }
        blended["meaning"] += (1 - share) * sum(pulls.values()) + sum(added.values()) - sum(blended.values())
        return blended

    def _sums(self, links: Encoded) -> Numbers:
        """For each link, the nearness of all its neighbours, and then each of their pulls weighed by it."""
        subjects = unit(links.subjects)
        firsts = np.searchsorted(self._publications, links.publications)
        ends = np.searchsorted(self._publications, links.publications, side="right")
        # Sharing a publication says less, the more of the library it is.
        least = (NEAR + SAME_PUBLICATION * (ends - firsts) / max(len(self._columns), 1)).astype(np.float32)
        places = list(zip(links.ids.tolist(), firsts.tolist(), ends.tolist(), strict=True))
        sums = np.zeros((len(places), self._values.shape[1]))
        for start in range(0, len(places), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            nearness = subjects[rows] @ self._subjects
            nearness -= least[rows, np.newaxis]
            for row, (link_id, first, end) in zip(nearness, places[rows], strict=True):
                row[first:end] += SAME_PUBLICATION
                if link_id in self._columns:
                    row[self._columns[link_id]] = 0
            sums[rows] = np.maximum(nearness, 0, out=nearness) @ self._values
        return sums
