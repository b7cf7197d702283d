"""Whether two links tell one story: first as the same article, then as reports of one event."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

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
HALF, ALL_WORDS = 0.5, 0.95
RARE_NAME = 0.85  # the rarity of a product's name, as against "Rust:" or "TIL:"
# The least share of details in common, cosine of the whole texts, and sum of the two with details weighed.
FEW_DETAILS, SAME_SUBJECT, SAME_DETAILS, DETAILS_WEIGHT = 0.1, 0.55, 0.825, 0.75
# Log-odds. A wrong join costs the reader more than a missed one.
LIKELY_EVENT = 0.9
# The regression saw only pairs that look alike, and would pass any two long titles of one day.
EVENT_COSINE, EVENT_COVERAGE = 0.62, 0.42


@dataclass(frozen=True)
class Pair:
    one: Headline
    other: Headline
    rarity: Callable[[str], float]  # of a word, from 0 to 1
    cosine: Callable[[str, str], float | None]  # of two texts' meanings, if a model can read them; slow

    @property
    def days(self) -> float:
        return abs(self.one.seen - self.other.seen) / timedelta(days=1)

    @property
    def shared_words(self) -> set[str]:
        return set(self.one.words).intersection(self.other.words)

    @property
    def shorter_length(self) -> int:
        return min(len(self.one.words), len(self.other.words))

    @property
    def hides_an_address(self) -> bool:
        return not (self.one.site and self.other.site)

    @cached_property
    def coverage(self) -> list[float]:
        """How much of each title the other link repeats, the lesser first. Rare words count more."""
        return sorted(
            self._weight(retold.vocabulary.intersection(told.words)) / self._weight(told.words)
            for told, retold in ((self.one, self.other), (self.other, self.one))
        )

    @property
    def shared_details(self) -> float:
        """How much they have in common besides the words that both titles have."""
        one, other = (link.vocabulary - self.shared_words for link in (self.one, self.other))
        return self._weight(one & other) / max(min(self._weight(one), self._weight(other)), DISTINCT_WORDS)

    @cached_property
    def title_cosine(self) -> float:
        cosine = self.cosine(self.one.text, self.other.text)
        return self.coverage[0] ** 2 if cosine is None else cosine  # a cautious guess from the words alone

    def _weight(self, words: Iterable[str]) -> float:
        return math.fsum(map(self.rarity, words))


def tell_one_story(pair: Pair) -> bool:
    if _is_copy(pair):
        return True
    # An editor who tells a story twice means two.
    if pair.one.publications & pair.other.publications or _name_two_things(pair):
        return False
    if pair.hides_an_address and (_titles_agree(pair) or _details_agree(pair)):
        return True
    return pair.days <= EVENT_WINDOW.days and _is_one_event(pair)


def _is_copy(pair: Pair) -> bool:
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


def _name_two_things(pair: Pair) -> bool:
    """Summaries are left out, since one product's often mentions its rival."""
    one, other = pair.one, pair.other
    return not (one.name <= {*other.words, *other.slug} or other.name <= {*one.words, *one.slug})


def _titles_agree(pair: Pair) -> bool:
    one, other, shared = pair.one, pair.other, len(pair.shared_words)
    if one.is_negative != other.is_negative:  # which hardly moves a cosine
        return False
    same_name = one.name == other.name and max(map(pair.rarity, one.name), default=0) >= RARE_NAME
    is_bare = one.words == other.words or min(len(terms(link.text)) for link in (one, other)) < DISTINCT_WORDS
    if is_bare and shared == pair.shorter_length < DISTINCT_WORDS:
        return (same_name or one.words == other.words) and _is_short_title_borne_out(pair)
    if same_name:
        return shared > len(one.name) and pair.title_cosine >= SAME_NAME
    if shared < min(2, pair.shorter_length) or pair.coverage[1] < HALF:
        return False
    return pair.title_cosine >= (SHORTENED if pair.coverage[1] >= ALL_WORDS else REWORDED)


def _is_short_title_borne_out(pair: Pair) -> bool:
    """A bare name may be a column's. It is a story's if it has a version, or the address has it too."""
    short, long = sorted((pair.one, pair.other), key=lambda link: len(link.words))
    addresses = " ".join(link.url.casefold() for link in (short, long) if link.site)
    return any(map(str.isdigit, short.text)) or all(word in addresses for word in short.words)


def _details_agree(pair: Pair) -> bool:
    """Two articles on one subject share the subject. Two accounts of one article share its details too."""
    if not (pair.one.summary or pair.other.summary) or (details := pair.shared_details) < FEW_DETAILS:
        return False
    if _fill_in_one_form(pair):
        return False
    cosine = pair.cosine(pair.one.whole_text, pair.other.whole_text)
    return cosine is not None and cosine >= max(SAME_SUBJECT, SAME_DETAILS - DETAILS_WEIGHT * details)


def _fill_in_one_form(pair: Pair) -> bool:
    """Titles alike but for one word, which the other link has nowhere: "Spain sets a solar record"."""
    one, other = pair.one, pair.other
    if len(terms(one.text)) != len(terms(other.text)) or len(one.words) != len(other.words):
        return False
    swapped = [words for words in zip(one.words, other.words, strict=True) if words[0] != words[1]]
    return len(swapped) == 1 and swapped[0][0] not in other.vocabulary and swapped[0][1] not in one.vocabulary


def _is_one_event(pair: Pair) -> bool:
    one, other, shared = pair.one, pair.other, len(pair.shared_words)
    if shared < 2 or pair.coverage[1] < EVENT_COVERAGE or one.is_how_to or other.is_how_to:
        return False
    cosine = pair.title_cosine
    if cosine >= PARAPHRASED and pair.coverage[0] >= HALF and shared > DISTINCT_WORDS:
        return True
    # A logistic regression, fitted to model-labelled pairs of Hacker News headlines.
    odds = (
        2.8 * cosine
        + 3.2 * pair.coverage[1]
        + 0.55 * min(pair.shorter_length, 7)
        - 1.7 * math.log1p(math.floor(pair.days))
        - 1.9 * (one.site is not None and one.site == other.site)  # a site reports an event once
        - 5.25
    )
    return cosine >= EVENT_COSINE and odds >= LIKELY_EVENT
