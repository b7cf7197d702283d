"""What the reader's decisions say of other links: a ridge regression, fitted afresh each time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from inbound.ranking.model import Example, Factor
from inbound.ranking.space import Encoded, Space
from inbound.ranking.sparse import Numbers, Sparse, Table

# A discard says less than a like: most stories are unwanted, and for all sorts of reasons.
TARGETS = {"liked": 1.0, "discarded": -0.5, "discarded_after_review": -0.25}
LIKE_PENALTY, DISCARD_PENALTY = 1.2, 4.0
# A word or source that so many judged stories have counts as fitted; in many more, up to twice that.
USUAL_STORIES = 2
# From this cosine on, a reader agrees that two stories are on one subject.
SIMILAR = 0.35
# A reason names a story from among so many of the latest likes, or discards.
REMEMBERED = 200
NAMED_WORDS = 3

_MAX_STEPS, _TOLERANCE = 100, 1e-4


@dataclass(frozen=True, slots=True)
class Evidence:
    """For each link, what its reasons may name."""

    words: list[list[int]]
    similar_ids: list[int | None]


class Taste:
    def __init__(self, space: Space, examples: Sequence[Example]) -> None:
        """The latest example comes first."""
        encoded = space.encode([example.link for example in examples])
        targets = np.array([TARGETS[example.status] for example in examples])
        subjects = encoded.subjects + encoded.site_subjects
        penalties = np.where(targets > 0, LIKE_PENALTY, DISCARD_PENALTY)
        likenesses = [_likeness(sparse) for sparse in encoded.sparse.values()]

        def predict(weights: Numbers) -> Numbers:
            alike = subjects @ (weights.astype(np.float32) @ subjects) + penalties * weights
            return np.asarray(alike + sum(likeness(weights) for likeness in likenesses))

        weights = _solve(predict, targets)
        # A like never counts against anything, nor a discard for it. That keeps every reason true.
        weights = np.where(weights * targets > 0, weights, 0)
        self._subject = weights.astype(np.float32) @ subjects
        self._tables = {factor: _key_weights(sparse, weights) for factor, sparse in encoded.sparse.items()}
        self._remembered = {
            sign: (encoded.vectors[rows], [examples[row].link.id for row in rows])
            for sign in (1, -1)
            if len(rows := np.flatnonzero(sign * targets > 0)[:REMEMBERED])
        }

    def pulls(self, links: Encoded) -> dict[Factor, Numbers]:
        """How far each factor speaks for each link, or against it."""
        pulls = {factor: self._pull(links, factor).row_sums() for factor in links.sparse}
        pulls["site_subject"] = (links.site_subjects @ self._subject).astype(np.float64)
        return pulls | {"meaning": (links.subjects @ self._subject).astype(np.float64)}

    def evidence(self, links: Encoded, pulls: dict[Factor, Numbers]) -> Evidence:
        similar_ids: list[int | None] = [None] * len(links.vectors)
        for sign, (vectors, ids) in self._remembered.items():
            rows = np.flatnonzero(sign * pulls["meaning"] > 0)
            cosines = links.vectors[rows] @ vectors.T
            close = cosines.max(axis=1) >= SIMILAR
            for row, nearest in zip(
                rows[close].tolist(), cosines[close].argmax(axis=1).tolist(), strict=True
            ):
                similar_ids[row] = ids[nearest]
        words = self._pull(links, "keywords")
        return Evidence(
            words.times(np.sign(pulls["keywords"])[words.rows]).greatest_keys(NAMED_WORDS), similar_ids
        )

    def _pull(self, links: Encoded, factor: Factor) -> Sparse:
        return links.sparse[factor].times(self._tables[factor][links.sparse[factor].keys])


def _key_weights(sparse: Sparse, weights: Numbers) -> Table:
    """What each word, site, author or publication is worth. In one story only, it is often chance."""
    sums = sparse.times(weights[sparse.rows]).column_sums()
    stories = np.unique(sparse.keys, return_counts=True)[1]
    return Table(sums.keys, sums.values * 2 * stories / (stories + USUAL_STORIES))


def _likeness(sparse: Sparse) -> Callable[[Numbers], Numbers]:
    """Multiplies by the matrix of what each row shares with each other, without making that matrix."""
    columns = np.unique(sparse.keys, return_inverse=True)[1]

    def multiply(weights: Numbers) -> Numbers:
        totals = np.bincount(columns, sparse.values * weights[sparse.rows]).astype(np.float64)
        return sparse.times(totals[columns]).row_sums()

    return multiply


def _solve(multiply: Callable[[Numbers], Numbers], targets: Numbers) -> Numbers:
    """Conjugate gradients. A direct solution for 5,000 decisions would take seconds, and 200 MB."""
    solution, residual, direction = np.zeros_like(targets), targets, targets
    for _ in range(_MAX_STEPS):
        error = residual @ residual
        if error <= _TOLERANCE**2 * (targets @ targets):
            break
        change = multiply(direction)
        step = error / (direction @ change)
        solution, residual = solution + step * direction, residual - step * change
        direction = residual + (residual @ residual) / error * direction
    return solution
