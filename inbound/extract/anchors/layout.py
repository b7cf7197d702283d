"""What stands out in a mail, and which lines belong together."""

import re
from collections import defaultdict

from inbound.mail.body.document import Document, Line, Look
from inbound.text.phrases import Words

SHORTEST_SERIES = 3  # links or items
MASTHEAD_LINES = 3
SIZE_STEP = 2  # pixels: the least difference in size that a reader notices
BOLD_WEIGHT = 1.5  # bold type stands out as much as type that is this much larger
LETTER = re.compile(r"[^\W\d_]")
# In characters:
SHORTEST_BLURB, SHORT_MAIL = 50, 600
_PROSE_PER_STORY = 1_000
_LONGEST_BOLD_SENTENCE, _LONGEST_HEADING = 70, 220
_LARGEST_REGION, _LARGEST_REGION_SHARE = 1_500, 0.7


def weight(look: Look) -> float:
    """Orders looks by how much they stand out."""
    return look.size + BOLD_WEIGHT if look.bold else look.size


class Layout:
    def __init__(self, document: Document) -> None:
        self.lines, self.plain = document.lines, document.plain
        sizes: defaultdict[float, int] = defaultdict(int)
        regions: defaultdict[str, int] = defaultdict(int)
        for line in self.lines:
            look, length = line.runs[-1].look, len(line.text)
            regions[look.region] += length
            if not look.heading:
                sizes[look.size] += length
        self.length = sum(regions.values())
        self.body_size = max(sizes, key=sizes.__getitem__) if sizes else Look().size
        # A wrapper or an unclosed tag can lend its name to the whole mail.
        largest = max(_LARGEST_REGION, self.length * _LARGEST_REGION_SHARE)
        self.false_regions = {name for name, size in regions.items() if size > largest}
        # How closely each line is tied to the one before: the depth of the element that holds both.
        self.closeness = [-1, *[line.shared_depth for line in self.lines[1:]], -1, -1]
        # The weight of each line that is a heading, and 0 for the others.
        self.headings = [self._heading_weight(line) for line in self.lines]
        self.heading_lines = [index for index, weight in enumerate(self.headings) if weight]
        self._words: list[Words | None] = [None] * len(self.lines)

    def words(self, index: int) -> Words:
        """Several links may share a line, and several rules read one."""
        if (words := self._words[index]) is None:
            words = self._words[index] = Words(self.lines[index].text)
        return words

    def is_essay(self, stories: int) -> bool:
        """Whether there is so much text for each story that most links must be citations."""
        return self.length > _PROSE_PER_STORY * (stories + 1)

    def is_large(self, look: Look) -> bool:
        return look.size >= self.body_size + SIZE_STEP

    def is_small(self, look: Look) -> bool:
        return look.size <= self.body_size - SIZE_STEP

    def stands_out(self, look: Look) -> bool:
        return look.size >= self.body_size + (-SIZE_STEP if look.bold else SIZE_STEP)

    def is_filled(self, index: int, look: Look) -> bool:
        """Whether text has a background of its own, as a button's has."""
        for line in self.lines[index - 1 : index + 2 : 2]:
            if line.runs[-1].look.background == look.background:
                return False
        return index > 0

    def opens_box(self, index: int) -> bool:
        """Whether a line is closer to the next one than to the one before."""
        return self.closeness[index + 1] > self.closeness[index]

    def _heading_weight(self, line: Line) -> float:
        text, heaviest = line.text, 0.0
        for run in line.runs if len(text) <= _LONGEST_HEADING else ():
            if run.text[0].isalpha() or LETTER.search(run.text):
                if not self.stands_out(run.look):
                    return 0
                heaviest = max(heaviest, weight(run.look))
        look = line.runs[-1].look  # amid much small print, ordinary sentences look large
        is_sentence = text[-1] == "." and (len(text) > _LONGEST_BOLD_SENTENCE or not look.bold)
        return 0 if is_sentence else heaviest
