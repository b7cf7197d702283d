"""How near links are to what the reader has asked for in their own words."""

from collections.abc import Sequence

import numpy as np

from inbound.ranking.model import Interest
from inbound.ranking.space import Encoded
from inbound.ranking.sparse import Numbers, Sparse
from inbound.ranking.vectors import unpack

# Up to this cosine a phrase and a story have nothing to do with each other.
UNRELATED = 0.13
# Added to the cosine for a story that has all of the phrase's words.
ALL_WORDS = 0.3


def nearest_interests(links: Encoded, interests: Sequence[Interest]) -> tuple[Numbers, list[int | None]]:
    """For each link, how near its nearest interest is, from 0 to about 1, and that interest's id."""
    if not interests:
        return np.zeros(len(links.vectors)), [None] * len(links.vectors)
    vectors = unpack([interest.vector for interest in interests], links.vectors.shape[1])
    nearness = (links.vectors @ vectors.T - UNRELATED).clip(min=0).astype(np.float64)
    words = links.sparse["keywords"]
    for column, interest in enumerate(interests):
        if len(wanted := Sparse.of_words([interest.words]).keys):
            found = np.bincount(words.rows[np.isin(words.keys, wanted)], minlength=words.height)
            nearness[:, column] += ALL_WORDS * (found / len(wanted)) ** 2
    nearest, columns = nearness.max(axis=1), nearness.argmax(axis=1)
    return nearest, [
        interests[column].id if near else None for near, column in zip(nearest, columns, strict=True)
    ]
