"""What ranking takes and gives. Tuples, since tens of thousands are made after each decision."""

from datetime import datetime
from typing import Literal, NamedTuple, get_args

Factor = Literal[
    "meaning",
    "keywords",
    "site",
    "site_subject",  # what its site usually writes about
    "author",
    "publication",  # the one that sent it
    "more",
    "less",
    "publications",  # how many carried it
    "recency",
]
FACTORS: tuple[Factor, ...] = get_args(Factor)
NEUTRAL = 5
BEND = 3.0  # a merit of 1 scores 6.6, of 2 scores 7.8, and of 4 scores 9


class Features(NamedTuple):
    id: int
    kind: str
    first_seen: datetime
    words: bytes  # from `words.pack_words`
    vector: bytes | None  # from `vectors.pack`
    site: str | None
    author_id: int | None  # of a person, and not of a site
    publication_ids: list[int]  # of its whole story


class Example(NamedTuple):
    """A story that the reader has judged."""

    link: Features
    status: Literal["liked", "discarded", "discarded_after_review"]


class Interest(NamedTuple):
    id: int
    wanted: bool  # more of it, or else less
    words: bytes
    vector: bytes | None


class Score(NamedTuple):
    link_id: int
    score: float
    points: bytes  # packed hundredths, for each of FACTORS; they add up to the score less 5
    # What the reasons name.
    words: bytes
    similar_id: int | None
    more_id: int | None
    less_id: int | None
    # What the order needs besides.
    kind: str
    first_seen: datetime
    publication_ids: list[int]
