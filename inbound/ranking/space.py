"""Links as numbers, in which what is usual in this library counts for little."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from inbound.ranking.model import Factor, Features
from inbound.ranking.sparse import Sparse
from inbound.ranking.vectors import Vectors, unit, unpack

# How alike it makes two links to share all of this, where having one meaning makes them 1.
WEIGHTS: dict[Factor, float] = {"keywords": 5.0, "site": 0.7, "author": 0.7, "publication": 0.3}
# How much of what its site usually writes about is read into a story.
SITE_SUBJECT_WEIGHT = 1.4
# Further directions of meaning cost time, and did not improve the order.
SUBJECT_DIMENSIONS = 128
# A library is taken to have so many more links, since in a tiny one everything seems usual.
_UNSEEN_LINKS = 10


@dataclass(frozen=True, slots=True)
class Encoded:
    """A row for each link."""

    vectors: Vectors  # as the sentence model gave them
    subjects: Vectors  # this and the next add up to length 1
    site_subjects: Vectors
    sparse: dict[Factor, Sparse]


class Space:
    def __init__(self, sample: Sequence[Features]) -> None:
        """`sample` shows what is usual."""
        self._size = len(sample) + _UNSEEN_LINKS
        self._dimensions = dimensions = next((len(link.vector) for link in sample if link.vector), 1)
        self._counts = {factor: keys.column_sums() for factor, keys in _keys(sample).items()}
        read = [link for link in sample if link.vector]
        vectors = unpack([link.vector for link in read], dimensions)
        self._mean = vectors.sum(axis=0) / (len(read) + _UNSEEN_LINKS)
        # Stretched along the directions in which stories differ most, which are their broad subjects.
        centred = unit(vectors - self._mean)
        variances, directions = np.linalg.eigh(centred.T @ centred)
        stretch = directions * np.sqrt(variances + variances.mean() + _UNSEEN_LINKS / dimensions)
        self._stretch = np.ascontiguousarray(stretch[:, -SUBJECT_DIMENSIONS:])

        subjects, by_site = self._subjects(vectors), defaultdict(list)
        for row, link in enumerate(read):
            by_site[link.site].append(row)
        known = {site: rows for site, rows in by_site.items() if site and len(rows) > 1}
        self._site_rows: dict[str | None, int] = {site: row for row, site in enumerate(known, 1)}
        means = (subjects[rows].sum(axis=0) / (len(rows) + 1) for rows in known.values())
        self._site_subjects = SITE_SUBJECT_WEIGHT * np.stack([np.zeros_like(self._stretch[0]), *means])

    def encode(self, links: Sequence[Features]) -> Encoded:
        vectors = unpack([link.vector for link in links], self._dimensions)
        subjects = self._subjects(vectors)
        sites = self._site_subjects[
            [self._site_rows.get(link.site, 0) if link.vector else 0 for link in links]
        ]
        lengths = np.linalg.norm(subjects + sites, axis=1, keepdims=True).clip(min=1e-9)
        sparse = {factor: self._weigh(factor, keys) for factor, keys in _keys(links).items()}
        return Encoded(vectors, subjects / lengths, sites / lengths, sparse)

    def _subjects(self, vectors: Vectors) -> Vectors:
        centred = vectors @ self._stretch - self._mean @ self._stretch
        return unit(centred * vectors.any(axis=1, keepdims=True))

    def _weigh(self, factor: Factor, keys: Sparse) -> Sparse:
        share = (self._counts[factor][keys.keys] + 1) / self._size
        if factor == "keywords":
            # With TF-IDF's full weights, a summary's rare words drown the few that name its subject.
            weighed = keys.times(np.sqrt(-np.log(share))).unit_rows()
        else:
            weighed = keys.unit_rows().times(1 - share)
        return weighed.times(np.sqrt(WEIGHTS[factor]))


def _keys(links: Sequence[Features]) -> dict[Factor, Sparse]:
    return {
        "keywords": Sparse.of_words([link.words for link in links]),
        "site": Sparse.of_keys([[crc32(link.site.encode())] if link.site else [] for link in links]),
        "author": Sparse.of_keys([[] if link.author_id is None else [link.author_id] for link in links]),
        "publication": Sparse.of_keys([link.publication_ids for link in links]),
    }
