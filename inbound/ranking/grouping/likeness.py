"""Whether two links tell one story: first as the same article, then as reports of one event."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from inbound.ranking.grouping.headlines import Headline
from inbound.text.terms import terms

# Editors pick up an article for some weeks; news is over in days.
ARTICLE_WINDOW = timedelta(days=45)
EVENT_WINDOW = timedelta(days=7)

# With fewer words, equal titles or addresses are too often a coincidence.
DISTINCT_WORDS = 3
# Cosines of two titles' meanings. The more words the titles share, the lower one will do.
PARAPHRASED, REWORDED, SHORTENED, SAME_NAME = 0.88, 0.835, 0.74, 0.5
# Shares of a title's words.
HALF, MOST_WORDS, ALL_WORDS = 0.5, 0.75, 0.95
RARE_NAME = 0.85  # the rarity of a product's name, as against "Rust:" or "TIL:"
# Log-odds. A wrong join costs the reader more than a missed one.
LIKELY_EVENT = 0.9
# The regression saw only pairs that look alike, and would pass any two long titles of one day.
EVENT_COSINE, EVENT_COVERAGE = 0.62, 0.42


@dataclass(frozen=True, slots=True)
class Pair:
    one: Headline
    other: Headline
    rarity: Callable[[str], float]  # of a word, from 0 to 1

    @property
    def days(self) -> float:
        return abs(self.one.seen - self.other.seen) / timedelta(days=1)

    @property
    def shared_words(self) -> int:
        return len(set(self.one.words) & set(self.other.words))

    @property
    def shorter_length(self) -> int:
        return min(len(self.one.words), len(self.other.words))

    @property
    def coverage(self) -> list[float]:
        """How much of each title the other link repeats, the lesser first. Rare words count more."""
        return sorted(
            sum(self.rarity(word) for word in told.words if word in retold.vocabulary)
            / sum(map(self.rarity, told.words))
            for told, retold in ((self.one, self.other), (self.other, self.one))
        )

    @property
    def hides_an_address(self) -> bool:
        return not (self.one.site and self.other.site)


def is_copy(pair: Pair) -> bool:
    """One article under two addresses or trackers, which takes no sentence model to tell."""
    one, other = pair.one, pair.other
    if len(one.slug) >= DISTINCT_WORDS and one.slug == other.slug:
        # A site may file several pages under one slug, so the titles must bear it out.
        return pair.coverage[0] >= HALF or pair.coverage[1] >= ALL_WORDS
    if one.publications & other.publications:
        length = DISTINCT_WORDS if one.summary else DISTINCT_WORDS + 1
        repeated = (one.text, one.summary) == (other.text, other.summary)
        return repeated and one.seen != other.seen and pair.hides_an_address and len(one.words) >= length
    if terms(one.text) == terms(other.text) and len(one.words) > DISTINCT_WORDS:
        return pair.hides_an_address or one.site != other.site
    return pair.hides_an_address and any(
        len(link.slug) >= DISTINCT_WORDS and link.slug == retold.words
        for link, retold in ((one, other), (other, one))
    )


def could_be_retold(pair: Pair) -> bool:
    """Whether it is worth asking the sentence model. An editor who tells a story twice means two."""
    in_time = pair.hides_an_address or pair.days <= EVENT_WINDOW.days
    return in_time and not pair.one.publications & pair.other.publications


def is_retold(pair: Pair, cosine: float | None) -> bool:
    """`cosine` is of the two titles' meanings, and None where no model has read them."""
    if cosine is None:
        cosine = pair.coverage[0] ** 2  # a cautious guess from the words alone
    if pair.hides_an_address and _is_retitled(pair, cosine):
        return True
    recent = pair.days <= EVENT_WINDOW.days
    if recent and cosine >= PARAPHRASED and pair.coverage[0] >= HALF and pair.shared_words >= DISTINCT_WORDS:
        return True
    return recent and _event_odds(pair, cosine) >= LIKELY_EVENT


def _is_retitled(pair: Pair, cosine: float) -> bool:
    one, other = pair.one, pair.other
    if one.name and other.name and not (one.name <= other.vocabulary or other.name <= one.vocabulary):
        return False
    same_name = one.name == other.name and max(map(pair.rarity, one.name), default=0) >= RARE_NAME
    if pair.shorter_length < DISTINCT_WORDS and pair.shared_words == pair.shorter_length:
        return (same_name or one.words == other.words) and _is_short_title_borne_out(pair)
    if same_name:
        return cosine >= SAME_NAME and pair.shared_words > len(one.name)
    lesser, greater = pair.coverage
    if greater >= ALL_WORDS or lesser >= MOST_WORDS:
        return cosine >= SHORTENED
    return greater >= HALF and cosine >= REWORDED


def _is_short_title_borne_out(pair: Pair) -> bool:
    """A bare name may be a column's. It is a story's if it has a version, or the address has it too."""
    short, long = sorted((pair.one, pair.other), key=lambda link: len(link.words))
    addresses = " ".join(link.url.casefold() for link in (short, long) if link.site)
    return any(map(str.isdigit, short.text)) or all(word in addresses for word in short.words)


def _event_odds(pair: Pair, cosine: float) -> float:
    """A logistic regression, fitted to model-labelled pairs of Hacker News headlines."""
    alike = cosine >= EVENT_COSINE and pair.coverage[1] >= EVENT_COVERAGE and pair.shared_words > 1
    if not alike or pair.one.is_how_to or pair.other.is_how_to:
        return -math.inf
    same_site = pair.one.site is not None and pair.one.site == pair.other.site
    return (
        2.8 * cosine
        + 3.2 * pair.coverage[1]
        + 0.55 * min(pair.shorter_length, 7)
        - 1.7 * math.log1p(math.floor(pair.days))
        - 1.9 * same_site  # a site reports an event once
        - 5.25
    )
