"""Each anchor in its place: what it says, how it looks, and what shares its line."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from inbound.extract.anchors.layout import SHORTEST_SERIES, SIZE_STEP, weight
from inbound.extract.anchors.pointers import is_pointer
from inbound.extract.anchors.targets import Resolver, resolver_for
from inbound.mail.body.document import Anchor, Document, Line, Look, Run, single_spaced
from inbound.text.phrases import Words
from inbound.urls.resolve import Target

LONGEST_LABEL = 4  # words: a name, a tag or a button has no more, and most titles do

# What may stand before a headline: bullets, numbers and emoji, a [tag], or a short label.
_MARKER = re.compile(r"[\W\d_]*+(?:(?<=[\[(【])\w[\w ]{0,14}[\])】]\W*+)?")
_LABEL = re.compile(r"\W*+\w[\w.,()&/]{0,14}(?: [\w.,()&/]{1,15}){0,2} ?[:：|·–—-]\W*+")
_SEPARATOR = re.compile(r"[.,!?\"”»]? ?(?:[-–—―:：|｜/·•(（\[~]|[Bb]y\b|von |par |via\b)")
_LETTER = re.compile(r"[^\W\d_]")
_BARE_URL = re.compile(r"(?:https?://|www\.)\S+|[a-z0-9.-]+\.[a-z]{2,6}/\S*")
_CONTEXT = 300  # characters kept on each side of a link
_LONGEST_TAIL = 5  # characters after the last link of a line, such as a bracket or an arrow
_LONGEST_CARD = 20  # lines in one link
_LONGEST_KICKER, _SHORTEST_TITLE = 30, 20  # characters

# A link that is "alone" fills its line. A "leading" one opens it, and is set off from the rest.
Shape = Literal["picture", "alone", "leading", "inline"]


@dataclass(slots=True, eq=False)  # a frozen one takes four times as long to make
class AnchorFacts:
    element: Anchor
    resolve: Resolver
    line: int
    look: Look
    text: str  # of a picture, its alt text
    shape: Shape
    repeated: bool = False  # the same few words are on links to other pages
    before: str = ""  # the text on its line, back to the last link and on to the next
    after: str = ""
    next_link: str = ""  # the text of the link after that
    neighbours: int = 0  # other links on its line
    words: Words = field(init=False)
    style: tuple[float, bool, bool] = field(init=False)  # links of one style are a series, and play one part
    is_label: bool = field(init=False)
    is_set_apart: bool = field(init=False)
    bare: bool = field(init=False)  # its text is an address
    pointer: bool = field(init=False)  # its text leads to a story without naming it

    def __post_init__(self) -> None:
        text, look = self.text, self.look
        self.words, self.style = Words(text), (look.size, look.bold, look.heading)
        self.is_label = self.words.count <= LONGEST_LABEL
        self.is_set_apart = self.shape in ("alone", "leading")
        self.bare = "." in text and " " not in text and _BARE_URL.fullmatch(text) is not None
        self.pointer = self.bare or is_pointer(self.words) or (self.repeated and not look.heading)

    @property
    def target(self) -> Target:
        """Resolved on first use, which half of all anchors never reach."""
        return self.resolve(self.element.href)

    @property
    def is_source(self) -> bool:
        """Whether it follows a finished sentence and ends the line: "… (Harbour Times)", or "… More"."""
        if self.next_link or not self.before or len(self.after) > _LONGEST_TAIL or _LETTER.search(self.after):
            return False
        if self.pointer or self.text[0] in "([":
            return not self.before[-1].isalpha() or self.text.isupper()
        return self.is_label and self.before[-1] in "([（.!?。|·" and not self.text.endswith(".")


def by_line(anchors: list[AnchorFacts]) -> dict[int, list[AnchorFacts]]:
    """Those that have text."""
    lines: dict[int, list[AnchorFacts]] = {}
    for anchor in anchors:
        if anchor.shape != "picture":
            lines.setdefault(anchor.line, []).append(anchor)
    return lines


def gather_facts(document: Document) -> list[AnchorFacts]:
    """For each anchor, in order."""
    anchors, lines = document.anchors, document.lines
    labels = {(each.text, each.href) for each in anchors if each.text.count(" ") < LONGEST_LABEL}
    repeated = {text for text, uses in Counter(text for text, _ in labels).items() if uses >= SHORTEST_SERIES}
    resolver = resolver_for(anchors)
    found: dict[Anchor, AnchorFacts] = {}
    for index in sorted({_main_line(anchor, lines) for anchor in anchors if anchor.text}):
        for facts in _on_line(lines[index], index, repeated, resolver):
            known = found.setdefault(facts.element, facts)
            if known is not facts and _rank(facts.look, facts.text) > _rank(known.look, known.text):
                found[facts.element] = facts
    return [
        found.get(a) or AnchorFacts(a, resolver, a.first, a.look, a.alt or "", "picture") for a in anchors
    ]


def _rank(look: Look, text: str) -> tuple[bool, float, bool]:
    return _LETTER.search(text) is not None, weight(look), len(text) > _SHORTEST_TITLE


def _main_line(anchor: Anchor, lines: list[Line]) -> int:
    """Of a link around a whole card, the line that stands out most."""
    if anchor.first == anchor.last:
        return anchor.first
    span = range(anchor.first, min(anchor.last, anchor.first + _LONGEST_CARD) + 1)
    return max(span, key=lambda index: _rank(lines[index].runs[-1].look, lines[index].text))


def _on_line(line: Line, index: int, repeated: Set[str], resolver: Resolver) -> Iterator[AnchorFacts]:
    if len(line.runs) == 1 and (anchor := line.runs[0].anchor):  # as most are
        yield AnchorFacts(
            anchor, resolver, index, line.runs[0].look, line.text, "alone", line.text in repeated
        )
        return
    # Editors split one link into several anchors where its formatting changes.
    groups = [list(runs) for _, runs in groupby(line.runs, lambda run: run.anchor and run.anchor.href)]
    texts = [group[0].text if len(group) == 1 else "".join([run.text for run in group]) for group in groups]
    links = [(number, anchor) for number, group in enumerate(groups) if (anchor := group[0].anchor)]
    edges = [-1, *[number for number, _ in links], len(groups)]
    opening = edges[2] if len(links) > 1 and not edges[1] and _opens_with_topic(texts) else edges[1]
    for (number, anchor), previous, following in zip(links, edges, edges[2:], strict=False):
        look, text = _main_text(groups[number], texts[number])
        text = single_spaced(text)
        before = single_spaced(texts[number - 1][-_CONTEXT:]) if number - 1 > previous else ""
        after = single_spaced(texts[number + 1][:_CONTEXT]) if number + 1 < following else ""
        next_link = texts[following].strip() if following < len(groups) else ""
        shape: Shape
        if number != opening or (before and not _is_prefix(before, groups[number - 1][0].look, text, look)):
            shape = "inline"
        elif not next_link and not _LETTER.search(after):
            shape = "alone"
        else:
            shape = "leading" if _is_set_off(text, look, groups[number + 1][0], after) else "inline"
        around = (before, after, next_link, len(links) - 1)
        yield AnchorFacts(anchor, resolver, index, look, text, shape, text in repeated, *around)


def _main_text(runs: list[Run], text: str) -> tuple[Look, str]:
    """Only the title, where one link also holds a kicker or a subtitle."""
    if len(runs) == 1:
        return runs[0].look, text
    first, second = runs[:2]
    if len(runs) == 2 and _LETTER.search(second.text) and not second.text.lstrip()[0].islower():
        recoloured = first.look.colour != second.look.colour and weight(first.look) <= weight(second.look)
        set_off = recoloured or first.look.size < second.look.size
        if set_off and len(first.text) < min(_LONGEST_KICKER, len(second.text)):
            return second.look, second.text
        if first.text.count(" ") > 1 and weight(second.look) <= weight(first.look) - SIZE_STEP:
            return first.look, first.text
    return max(runs, key=lambda run: len(run.text)).look, text


def _opens_with_topic(texts: list[str]) -> bool:
    """As in "Ports | Why the cranes went quiet", where both are links."""
    parted = len(texts) > 2 and texts[1].strip() in "|·/:"
    return parted and len(texts[0]) < _SHORTEST_TITLE < len(texts[2]) and texts[2].lstrip()[0].isupper()


def _is_prefix(before: str, before_look: Look, text: str, look: Look) -> bool:
    """Whether what stands before a link is a bullet, a date or a kicker, and not the start of a sentence."""
    kicker = len(before) < _LONGEST_KICKER and (before.isupper() or before_look.size < look.size)
    labelled = (kicker or _LABEL.fullmatch(before) is not None) and Words(text).count >= LONGEST_LABEL
    return labelled or _MARKER.fullmatch(before) is not None


def _is_set_off(text: str, look: Look, following: Run, after: str) -> bool:
    """Whether what follows a link is a new thought, and not the rest of its sentence."""
    opening = following.text.lstrip()[0]
    fades = weight(following.look) < weight(look) and not (opening.islower() or opening in ",’'")
    new_sentence = (opening.isupper() or after[:2] == ". ") and Words(text).count >= LONGEST_LABEL
    return fades or new_sentence or _SEPARATOR.match(after or following.text.lstrip()) is not None
