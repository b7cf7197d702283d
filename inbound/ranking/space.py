"""Links as numbers, in which what is usual in this library counts for little."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from inbound.ranking.fillers import FILLERS
from inbound.ranking.model import Factor, Features
from inbound.ranking.sparse import Keys, Sparse, Table
from inbound.ranking.vectors import Vectors, unit, unpack
from inbound.ranking.words import numbered_words

# How alike it makes two links to share all of this, where having one meaning makes them 1.
WEIGHTS: dict[Factor, float] = {"keywords": 3.5, "site": 0.7, "author": 0.7, "publication": 0.45}
# How much of what its site usually writes about is read into a story.
SITE_SUBJECT_WEIGHT = 3.0
# The more publications beyond so many link to a site, as they do to YouTube, the less it says of a story.
NARROW_REACH = 2
# Further directions of meaning cost time, and did not improve the order.
SUBJECT_DIMENSIONS = 64
# A direction that holds 1/30 of the stories' variance, all of it between publications, counts half.
PUBLICATION_DAMPING = 30
# Neighbours are looked for among so many. Each thousand adds 0.1 s to ranking 20,000 links.
LATEST_STORIES = 2000
# A library is taken to have so many more links, since in a tiny one everything seems usual.
_UNSEEN_LINKS = 10
# These are measured against a link's publication. A like of a publication that always links to one
# site would else count twice, and lift all its stories above those on the subject that was liked.
_SOURCES: tuple[Factor, ...] = ("site", "author")
_FILLERS = np.array([number for word in FILLERS for number in numbered_words(word)])


@dataclass(frozen=True, slots=True)
class Encoded:
    """A row for each link."""

    ids: Keys
    publications: Keys  # the first that carried it
    vectors: Vectors  # as the sentence model gave them
    subjects: Vectors  # this and the next add up to length 1
    site_subjects: Vectors
    sparse: dict[Factor, Sparse]


class Space:
    def __init__(self, sample: Sequence[Features]) -> None:
        """`sample` shows what is usual: recent links of any status, so archiving one changes no score."""
        self._size = len(sample) + _UNSEEN_LINKS
        self._dimensions = dimensions = next((len(link.vector) for link in sample if link.vector), 1)
        keys, publications = _keys(sample), _first_publications(sample)
        for factor in _SOURCES:
            keys[factor] = keys[factor].paired_with(publications)
        self._counts = {factor: found.column_sums() for factor, found in keys.items()}

        sites, reach = np.unique(self._counts["site"].keys & 0xFFFFFFFF, return_counts=True)  # unpaired
        self._breadth = Table(sites, 1 - NARROW_REACH / reach.clip(min=NARROW_REACH))

        read = [link for link in sample if link.vector]
        apart = unpack([link.vector for link in read], dimensions)
        self._mean = apart.sum(axis=0) / (len(read) + _UNSEEN_LINKS)
        # What sets a story apart within its publication. The rest is that publication's factor already.
        apart -= self._mean
        unit(apart, in_place=True)
        groups = list(_rows_by(_first_publications(read).tolist()).values())
        centres = np.array([_mean(apart[rows]) for rows in groups], np.float32).reshape(-1, dimensions)
        for rows, centre in zip(groups, centres, strict=True):
            apart[rows] -= centre
        # The directions in which stories differ most are their broad subjects.
        directions = np.linalg.eigh(apart.T @ apart)[1][:, -SUBJECT_DIMENSIONS:]
        # Less those in which publications differ, such as language and house style.
        shares = np.array([len(rows) for rows in groups], np.float32) / (len(read) + _UNSEEN_LINKS)
        between = PUBLICATION_DAMPING * (centres.T * shares) @ centres
        self._axes = np.linalg.solve(np.eye(dimensions, dtype=np.float32) + between, directions)

        subjects, by_site = unit(apart @ self._axes), _rows_by([link.site for link in read])
        self._site_rows = {site: row for row, site in enumerate(by_site, 1)}
        means = (_mean(subjects[rows]) for rows in by_site.values())
        self._site_subjects = SITE_SUBJECT_WEIGHT * np.stack([np.zeros_like(self._axes[0]), *means])
        del apart
        self.latest = self.encode(sorted(sample, key=lambda link: link.id)[-LATEST_STORIES:])

    def encode(self, links: Sequence[Features]) -> Encoded:
        vectors = unpack([link.vector for link in links], self._dimensions)
        centred = vectors @ self._axes - self._mean @ self._axes
        subjects = unit(centred * vectors.any(axis=1, keepdims=True))
        sites = self._site_subjects[
            [self._site_rows.get(link.site, 0) if link.vector else 0 for link in links]
        ]
        keys = _keys(links)
        narrowness = 1 - keys["site"].times(self._breadth[keys["site"].keys]).row_sums()
        sites *= narrowness[:, np.newaxis]
        lengths = np.linalg.norm(subjects + sites, axis=1, keepdims=True).clip(min=1e-9)
        ids, publications = np.array([link.id for link in links], np.int64), _first_publications(links)
        sparse = {factor: self._weigh(factor, found, publications) for factor, found in keys.items()}
        sparse["site"] = sparse["site"].times(narrowness[sparse["site"].rows])
        return Encoded(ids, publications, vectors, subjects / lengths, sites / lengths, sparse)

    def _weigh(self, factor: Factor, keys: Sparse, publications: Keys) -> Sparse:
        counts = self._counts[factor]
        if factor in _SOURCES:
            sizes = self._counts["publication"][publications[keys.rows]] + _UNSEEN_LINKS
            share = counts[keys.paired_with(publications).keys] / sizes
        else:
            share = (counts[keys.keys] + 1) / self._size
        if factor == "keywords":
            # With TF-IDF's full weights, a summary's rare words drown the few that name its subject.
            weighed = keys.times(np.sqrt(-np.log(share)) * ~np.isin(keys.keys, _FILLERS)).unit_rows()
        else:
            weighed = keys.unit_rows().times(1 - share)
        return weighed.times(np.sqrt(WEIGHTS[factor]))


def _rows_by(groups: Sequence[Hashable]) -> dict[Hashable, list[int]]:
    """The rows of each group that has several."""
    found = defaultdict(list)
    for row, group in enumerate(groups):
        found[group].append(row)
    return {group: rows for group, rows in found.items() if group and len(rows) > 1}


def _mean(vectors: Vectors) -> Vectors:
    """Drawn towards zero where there are few."""
    return np.asarray(vectors.sum(axis=0) / (len(vectors) + 1))


def _first_publications(links: Sequence[Features]) -> Keys:
    return np.array([link.publication_ids[0] if link.publication_ids else 0 for link in links], np.int64)


def _keys(links: Sequence[Features]) -> dict[Factor, Sparse]:
    return {
        "keywords": Sparse.of_words([link.words for link in links]),
        "site": Sparse.of_keys([[crc32(link.site.encode())] if link.site else [] for link in links]),
        "author": Sparse.of_keys([[] if link.author_id is None else [link.author_id] for link in links]),
        "publication": Sparse.of_keys([link.publication_ids for link in links]),
    }
