"""Which story each new link joins. A pure function of the links that are near it in time."""

import functools
import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from inbound.ranking.grouping.headlines import Headline, are_sequels
from inbound.ranking.grouping.likeness import ARTICLE_WINDOW, Pair, tell_one_story
from inbound.ranking.vectors import Vectors

# A new link is compared with those that share the most rare words with it: in titles, and then anywhere.
BY_TITLE, BY_SUMMARY = 5, 2
COMMON_WORD_LINKS = 300  # a word of more links than this proposes no candidates
# Rarity is judged as if the library had so many more links, since in a small one every word is rare.
_UNSEEN_TITLES = 300

Embed = Callable[[Sequence[str]], Vectors]


def find_joins(new: Sequence[Headline], known: Sequence[Headline], embed: Embed | None) -> dict[int, int]:
    """The story id for each new link that joins one. `known` are the links within ARTICLE_WINDOW of them."""
    grouping = _Grouping([*known, *new], embed)
    for link in known:
        grouping.add(link, link.story_id)
    joins = {}
    for link in sorted(new, key=lambda link: (link.seen, link.id)):
        if (story_id := grouping.story_of(link)) is not None:
            joins[link.id] = story_id
        grouping.add(link, joins.get(link.id, link.story_id))
    return joins


class _Grouping:
    def __init__(self, links: Sequence[Headline], embed: Embed | None) -> None:
        self._titles = len(links) + _UNSEEN_TITLES
        self._frequency = Counter(word for link in links for word in link.words)
        self._recurring = _recurring_titles(links)
        self._meaning = embed and functools.cache(lambda text: embed([text])[0])
        self._links: dict[int, Headline] = {}
        self._story_ids: dict[int, int] = {}
        self._members: dict[int, list[Headline]] = defaultdict(list)
        self._ids_by_title_word: dict[str, list[int]] = defaultdict(list)
        self._ids_by_any_word: dict[str, list[int]] = defaultdict(list)

    def add(self, link: Headline, story_id: int) -> None:
        self._links[link.id], self._story_ids[link.id] = link, story_id
        self._members[story_id].append(link)
        if link.text not in self._recurring:
            for word in link.words:
                self._ids_by_title_word[word].append(link.id)
            for word in link.vocabulary if link.summary else ():
                if len(ids := self._ids_by_any_word[word]) <= COMMON_WORD_LINKS:
                    ids.append(link.id)

    def story_of(self, link: Headline) -> int | None:
        if link.is_section or link.text in self._recurring:
            return None
        for other in self._candidates(link):
            story_id = self._story_ids[other.id]
            # Against every member, or a title with no number would chain one release to the next.
            if any(are_sequels(link, member) for member in self._members[story_id]):
                continue
            if tell_one_story(Pair(link, other, self._rarity, self._cosine)):
                return story_id
        return None

    def _candidates(self, link: Headline) -> Iterator[Headline]:
        ids = self._nearest({*link.words, *link.slug}, self._ids_by_title_word, BY_TITLE)
        if link.summary:
            ids += self._nearest(link.vocabulary, self._ids_by_any_word, BY_SUMMARY)
        for other_id in dict.fromkeys(ids):
            other = self._links[other_id]
            if link.words and abs(link.seen - other.seen) <= ARTICLE_WINDOW and not other.is_section:
                yield other

    def _nearest(self, words: Iterable[str], ids_by_word: dict[str, list[int]], count: int) -> list[int]:
        shared: dict[int, float] = defaultdict(float)
        for word in sorted(words):  # so that sums, and their ties, are the same in every process
            if 0 < len(ids := ids_by_word.get(word, ())) <= COMMON_WORD_LINKS:
                rarity = math.log(self._titles / len(ids))
                for link_id in ids:
                    shared[link_id] += rarity
        return heapq.nsmallest(count, shared, key=lambda link_id: (-shared[link_id], link_id))

    def _rarity(self, word: str) -> float:
        """1 for a word that only the two links have, falling to 0 for one that all have."""
        return math.log(self._titles / max(self._frequency[word], 2)) / math.log(self._titles / 2)

    def _cosine(self, text: str, other_text: str) -> float | None:
        if not self._meaning:
            return None
        one, other = self._meaning(text), self._meaning(other_text)
        return float(one @ other) if one.any() and other.any() else None


def _recurring_titles(links: Sequence[Headline]) -> set[str]:
    """The titles that one publication has put over different things: its sections."""
    uses = Counter(link.text for link in links)
    things = defaultdict(set)
    for link in links:
        for publication in link.publications if uses[link.text] > 1 else ():
            things[link.text, publication].add((link.summary, link.site and link.url))
    return {text for (text, _), different in things.items() if len(different) > 1}
