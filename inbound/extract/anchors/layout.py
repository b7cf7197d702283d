"""What stands out in a mail, and which lines belong together."""

from collections import Counter, defaultdict
from functools import cached_property

from inbound.extract.anchors.markers import find_lists
from inbound.extract.anchors.names import is_byline
from inbound.mail.body.document import Document, Line, Look
from inbound.text.phrases import Words

SHORTEST_BLURB = 50  # characters
SIZE_STEP = 2  # pixels: the least difference in size that a reader notices
BOLD_WEIGHT = 1.5  # bold type stands out as much as type that is this much larger
SHORT_MAIL = 600  # characters
_PROSE_PER_STORY = 1_000
_LONGEST_HEADING = 220
_LONGEST_BOLD_SENTENCE = 70
_LONGEST_BULLET = 4
_LARGEST_REGION, _LARGEST_REGION_SHARE = 1_500, 0.7


def weight(look: Look) -> float:
    """Orders looks by how much they stand out."""
    return look.size + BOLD_WEIGHT * (look.bold or look.heading)


class Layout:
    def __init__(self, document: Document) -> None:
        self.lines = document.lines
        self.plain = document.plain
        self._words: dict[str, Words] = {}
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
        self.lists = find_lists(self.lines, self.headings)

    @cached_property
    def recurring_headings(self) -> set[str]:
        """Such as "Why it matters". They title nothing."""
        uses = Counter([self.lines[index].text for index in self.heading_lines])
        return {text for text, count in uses.items() if count > 1}

    def words(self, text: str) -> Words:
        """Several links may share a line, and several rules read one."""
        return self._words.get(text) or self._words.setdefault(text, Words(text))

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

    def boundary(self, upper: int, lower: int) -> int:
        """The first line that belongs with `lower` and not with `upper`."""
        return min(range(lower, upper, -1), key=self.closeness) if lower - upper > 1 else lower

    def _heading_weight(self, line: Line) -> float:
        text, runs = line.text, line.runs
        if len(text) > _LONGEST_HEADING:
            return 0
        if not self.stands_out(runs[0].look) and len(runs[0].text) > _LONGEST_BULLET:
            return 0
        looks = []
        for run in runs:
            if run.text[0].isalpha() or any(map(str.isalpha, run.text)):
                if not self.stands_out(run.look):
                    return 0
                looks.append(run.look)
        # A greeting or a byline may be bold too.
        if not looks or text[-1] in ",，" or (len(text) < _LONGEST_BOLD_SENTENCE and is_byline(text)):
            return 0
        if len(text) > _LONGEST_BOLD_SENTENCE and text[-1] == "." and not looks[0].heading:
            return 0
        return max(map(weight, looks))
