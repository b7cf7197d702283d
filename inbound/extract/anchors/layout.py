"""What stands out in a mail, and which lines belong together."""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import groupby
from typing import Literal

from inbound.extract.anchors.names import is_byline
from inbound.mail.body.document import Document, Line, Look
from inbound.text.phrases import Words

SHORTEST_SERIES = 3  # links or items
MASTHEAD_LINES = 3
SIZE_STEP = 2  # pixels: the least difference in size that a reader notices
BOLD_WEIGHT = 1.5  # bold type stands out as much as type that is this much larger
# In characters:
SHORTEST_BLURB, SHORT_MAIL = 50, 600
_PROSE_PER_STORY = 1_000
_LONGEST_BULLET, _LONGEST_BOLD_SENTENCE, _LONGEST_HEADING, _LONGEST_UNMARKED_ITEM = 4, 70, 220, 450
_LARGEST_REGION, _LARGEST_REGION_SHARE = 1_500, 0.7

_NUMBER = re.compile(r"\W{0,3}\d{1,2}(?:[.)/:] |[、．\ufe0f])")
_OPENING_SIGNS = "“\"‘'([«„$#@"

# What shows a line to be an item of a list: a bullet, a number, a bold opening, or only its links.
Marker = Literal["bullet", "number", "lead", "link"]


def weight(look: Look) -> float:
    """Orders looks by how much they stand out."""
    return look.size + BOLD_WEIGHT * (look.bold or look.heading)


class Layout:
    def __init__(self, document: Document) -> None:
        self.lines = document.lines
        self.plain = document.plain
        sizes: defaultdict[float, int] = defaultdict(int)
        regions: defaultdict[str, int] = defaultdict(int)
        self.length = 0
        for line in self.lines:
            look, length = line.runs[-1].look, len(line.text)
            self.length += length
            if look.region:
                regions[look.region] += length
            if not look.heading and look.region != "footer":
                sizes[look.size] += length
        self.body_size = max(sizes, key=sizes.__getitem__, default=Look().size)
        # A wrapper or an unclosed tag can lend its name to the whole mail.
        largest = max(_LARGEST_REGION, self.length * _LARGEST_REGION_SHARE)
        self._false_regions = {name for name, size in regions.items() if size > largest}
        # The weight of each line that is a heading, and 0 for the others.
        self.headings = [self._heading_weight(line) for line in self.lines]
        self.heading_lines = [index for index, weight in enumerate(self.headings) if weight]
        uses = Counter([self.lines[index].text for index in self.heading_lines])
        self.recurring_headings = {text for text in uses if uses[text] > 1}  # such as "Why it matters"
        self.lists = _find_lists(self.lines, self.headings)
        self.words = cache(Words)  # several links may share a line, and several rules read one

    def is_essay(self, stories: int) -> bool:
        """Whether there is so much text for each story that most links must be citations."""
        return self.length > _PROSE_PER_STORY * (stories + 1)

    def is_large(self, look: Look) -> bool:
        return look.size >= self.body_size + SIZE_STEP or (look.heading and look.size >= self.body_size - 1)

    def is_small(self, look: Look) -> bool:
        return look.size <= self.body_size - SIZE_STEP

    def stands_out(self, look: Look) -> bool:
        return look.heading or look.size >= self.body_size + (-SIZE_STEP if look.bold else SIZE_STEP)

    def is_filled(self, index: int, look: Look) -> bool:
        """Whether text has a background of its own, as a button's has."""
        around = self.lines[index - 1 : index + 2 : 2] if index and look.background else []
        return bool(around) and all(line.runs[-1].look.background != look.background for line in around)

    def region(self, look: Look) -> str:
        return "" if look.region in self._false_regions else look.region

    def closeness(self, index: int) -> int:
        """How closely a line is tied to the one before: the depth of the element that holds both."""
        return self.lines[index].shared_depth if 0 < index < len(self.lines) else -1

    def opens_box(self, index: int) -> bool:
        """Whether a line is closer to the next one than to the one before."""
        return self.closeness(index + 1) > self.closeness(index)

    def _heading_weight(self, line: Line) -> float:
        text, first = line.text, line.runs[0]
        if len(text) > _LONGEST_HEADING or not (
            self.stands_out(first.look) or len(first.text) <= _LONGEST_BULLET
        ):
            return 0
        looks = [run.look for run in line.runs if run.text[0].isalpha() or any(map(str.isalpha, run.text))]
        if not looks or not all(map(self.stands_out, looks)):
            return 0
        # A sentence, a greeting or a byline may be bold too.
        if len(text) > _LONGEST_BOLD_SENTENCE:
            return 0 if text[-1] in ".," and not looks[0].heading else max(map(weight, looks))
        return 0 if text[-1] in ",，" or is_byline(text) else max(map(weight, looks))


def _find_lists(lines: list[Line], headings: list[float]) -> list[tuple[Marker, list[int]]]:
    """Runs of lines with one marker. Numbered lines are one list, whatever stands between them."""
    markers = list(map(_marker, lines, headings))
    lists: list[tuple[Marker, list[int]]] = [("number", [])]
    for marker, run in groupby(range(len(lines)), markers.__getitem__):
        items, (last_marker, last) = list(run), lists[-1]
        # A newspaper's round-up sets a subheading over every item or two.
        goes_on = marker == last_marker != "link" and last and len(items) < SHORTEST_SERIES
        if marker == "number":
            lists[0][1].extend(items)
        elif goes_on and last[-1] == items[0] - 2 and headings[items[0] - 1]:
            last.extend(items)
        elif marker:
            lists.append((marker, items))
    return lists


def _marker(line: Line, heading: float) -> Marker | None:
    runs, opening = line.runs, line.text[0]
    linked = len(runs) > 1 and any(run.anchor for run in runs)
    if heading and not (linked or runs[0].anchor):
        return None
    if not opening.isalpha() and _NUMBER.match(line.text):
        return "number"
    if runs[0].look.listed or not (opening.isalnum() or opening in _OPENING_SIGNS):
        return "bullet"
    if runs[0].look.bold and not runs[-1].look.bold:
        return "lead"
    return "link" if linked and len(line.text) <= _LONGEST_UNMARKED_ITEM else None
