"""Each anchor in its place: what it says, how it looks, and what shares its line."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from inbound.extract.layout import weight
from inbound.extract.words_story import POINTERS, READ_ON
from inbound.mail.body.document import Anchor, Document, Line, Look, Run, single_spaced
from inbound.text.phrases import Words
from inbound.urls.resolve import Target

# What may stand before a headline: bullets, numbers and emoji, a [tag], or a short label.
_MARKER = re.compile(r"[\W\d_]*+(?:(?<=[\[(【])\w[\w ]{0,14}[\])】]\W*+)?")
_LABEL = re.compile(r"\W*+\w{1,15}(?: \w{1,15})? ?[:：|]\W*+")
_SEPARATOR = re.compile(r"[.,!?\"”»]? ?(?:[-–—―:：|｜/·•(（\[~]|[Bb]y\b|von |par |via )")
_LETTER = re.compile(r"[^\W\d_]")
_BARE_URL = re.compile(r"(?:https?://|www\.)\S+|[a-z0-9.-]+\.[a-z]{2,6}/\S*")
_CONTEXT = 300
_LONGEST_POINTER = 8


# A link that is "alone" fills its line. A "leading" one opens it, and is set off from the rest.
Shape = Literal["picture", "alone", "leading", "inline"]


@dataclass(slots=True, eq=False)
class Spot:
    anchor: Anchor
    line: int
    look: Look
    text: str
    words: Words
    shape: Shape
    before: str = ""  # the text on its line, back to the last link and on to the next
    after: str = ""
    next_link: str = ""  # the text of the link after that
    neighbours: int = 0  # other links on its line
    bare: bool = False  # its text is an address
    pointer: bool = False  # its text leads to a story without naming it
    target: Target | None = None
    dropped: str | None = None  # the reason
    style: tuple[float, bool, bool] = field(init=False)

    def __post_init__(self) -> None:
        self.style = self.look.size, self.look.bold, self.look.heading

    @property
    def is_set_apart(self) -> bool:
        return self.shape in ("alone", "leading")


_NO_WORDS = Words("")


def find_spots(document: Document) -> list[Spot]:
    """One spot for each anchor, in order."""
    placed: dict[Anchor, Spot] = {}
    for index in sorted({_main_line(anchor, document.lines) for anchor in document.anchors if anchor.text}):
        for spot in _spots_on(document.lines[index], index):
            known = placed.get(spot.anchor)
            if known is None or _rank(spot.look, spot.text) > _rank(known.look, known.text):
                placed[spot.anchor] = spot
    return [placed.get(anchor) or _textless(anchor) for anchor in document.anchors]


def _textless(anchor: Anchor) -> Spot:
    spot = Spot(anchor, anchor.first, anchor.look, anchor.alt or "", _NO_WORDS, "picture")
    if anchor.text:
        spot.dropped = "continues the link before it"
    elif anchor.alt is None:
        spot.dropped = "shows nothing"
    return spot


def _rank(look: Look, text: str) -> tuple[bool, float, bool]:
    return _LETTER.search(text) is not None, weight(look), len(text) > 20


def _main_line(anchor: Anchor, lines: list[Line]) -> int:
    """Of a link around a whole card, the line that stands out most."""
    if anchor.first == anchor.last:
        return anchor.first
    span = range(anchor.first, min(anchor.last, anchor.first + 20) + 1)
    return max(span, key=lambda index: _rank(lines[index].runs[-1].look, lines[index].text))


def _spots_on(line: Line, index: int) -> list[Spot]:
    if len(line.runs) == 1 and (anchor := line.runs[0].anchor):  # as most are
        return [_spot(anchor, index, line.runs[0].look, line.text)]
    groups = _group_by_link(line.runs)
    texts = [group[0].text if len(group) == 1 else "".join([run.text for run in group]) for group in groups]
    spots = []
    for number, group in enumerate(groups):
        if (anchor := group[0].anchor) is None:
            continue
        look = group[0].look if len(group) == 1 else max(group, key=lambda run: len(run.text)).look
        if len(group) > 1 and (title := _title_among(group)):
            look, texts[number] = title.look, title.text
        spot = _spot(anchor, index, look, single_spaced(texts[number]))
        if len(groups) > 1:
            if number and not groups[number - 1][0].anchor:
                spot.before = single_spaced(texts[number - 1][-_CONTEXT:])
            following = groups[number + 1][0] if number + 1 < len(groups) else None
            if following and not following.anchor:
                spot.after = single_spaced(texts[number + 1][:_CONTEXT])
            opens = number == bool(spot.before)
            spot.shape = (
                _shape(spot, following, number + 1 + bool(spot.after) == len(groups)) if opens else "inline"
            )
        spots.append(spot)
    for spot, later in pairwise(spots):
        spot.next_link = later.text
        spot.neighbours = later.neighbours = len(spots) - 1
    return spots


def _spot(anchor: Anchor, index: int, look: Look, text: str) -> Spot:
    spot = Spot(anchor, index, look, text, Words(text), "alone")
    spot.bare = "." in text and " " not in text and _BARE_URL.fullmatch(text) is not None
    spot.pointer = spot.bare or is_pointer(spot.words)
    return spot


def _group_by_link(runs: list[Run]) -> list[list[Run]]:
    """Editors split one link into several anchors where its formatting changes."""
    groups: list[list[Run]] = []
    last: str | None = None
    for run in runs:
        href = run.anchor.href if run.anchor else None
        if groups and href == last:
            groups[-1].append(run)
        else:
            groups.append([run])
        last = href
    return groups


def _title_among(runs: list[Run]) -> Run | None:
    """The title, where one link also holds a kicker or a subtitle."""
    first, second = runs[0], runs[1]
    is_kicker = len(first.text) < 30 and first.text.rstrip().endswith(("/", "|"))
    if is_kicker and len(runs) == 2 and first.look != second.look:
        return second
    smaller = second.look.size <= first.look.size - 2
    lighter = first.look.bold and not any(run.look.bold for run in runs[1:])
    if first.text.count(" ") < 2 or len(second.text) < 12:
        return None
    return first if smaller or (lighter and not second.text.lstrip()[0].islower()) else None


def _shape(spot: Spot, following: Run | None, ends_line: bool) -> Shape:
    """The shape of the first link on a line."""
    labelled = spot.words.count > 3 and _LABEL.fullmatch(spot.before)
    if spot.before and not (labelled or _MARKER.fullmatch(spot.before)):
        return "inline"
    if following is None or (ends_line and not _LETTER.search(spot.after)):
        return "alone"
    opening = following.text.lstrip()[0]
    fades = weight(following.look) < weight(spot.look) and not (opening.islower() or opening in ",’'")
    new_sentence = spot.words.count > 3 and (opening.isupper() or spot.after[:2] == ". ")
    return (
        "leading"
        if fades or new_sentence or _SEPARATOR.match(spot.after or following.text.lstrip())
        else "inline"
    )


def is_pointer(words: Words) -> bool:
    if words.count > _LONGEST_POINTER:
        return False
    return not words.count or POINTERS.is_all_of(words) or READ_ON.opens(words)
