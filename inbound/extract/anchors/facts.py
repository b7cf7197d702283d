"""Each anchor in its place: what it says, how it looks, and what shares its line."""

import re
from collections import Counter
from typing import Literal

from inbound.extract.anchors.layout import LETTER, SHORTEST_SERIES, Layout, weight
from inbound.extract.anchors.pointers import LONGEST_POINTER, is_pointer
from inbound.extract.anchors.targets import target_of, usual_host
from inbound.mail.body.document import Anchor, Line, Look, Run, single_spaced
from inbound.text.phrases import Words
from inbound.urls.resolve import Target

LONGEST_LABEL = 4  # words: a name, a tag or a button has no more, and most titles do
SHORTEST_TITLE = 20  # characters

# What may stand before a headline: bullets, numbers and emoji, a [tag], or a short label.
_MARKER = re.compile(r"[\W\d_]*+(?:(?<=[\[(【])\w[\w ]{0,14}[\])】]\W*+)?")
_LABEL = re.compile(r"\W*+\w[\w.,()&/]{0,14}(?: [\w.,()&/]{1,15}){0,3} ?[:：|·–—-]\W*+")
_SEPARATOR = re.compile(r"[.,!?\"”»]? ?(?:[-–—―:：|｜/·•(（\[~”]|[Bb]y\b|von |par |via\b)")
_BARE_URL = re.compile(r"(?:https?://|www\.)\S+|[a-z0-9.-]+\.[a-z]{2,6}/\S*")
_TOPIC_ENDS = ("|", "·", "/", "")
_LONGEST_CARD = 20  # lines in one link
_SMALLEST_PICTURE = 100  # pixels

# A link that is "alone" fills its line. A "leading" one opens it, and is set off from the rest.
Shape = Literal["picture", "alone", "leading", "inline"]
ByLine = dict[int, list["AnchorFacts"]]


class AnchorFacts:
    def __init__(self, element: Anchor, line: int, look: Look, text: str, words: Words, shape: Shape) -> None:
        self.element, self.line, self.look, self.shape = element, line, look, shape
        self.text, self.words = text, words  # of a picture, its alt text
        self.style = (look.size, look.bold, look.heading)  # links of one style are a series
        self.weight = weight(look)
        self.is_label = words.count <= LONGEST_LABEL
        self.is_set_apart = shape == "alone" or shape == "leading"
        self.bare = " " not in text and "." in text and bool(_BARE_URL.fullmatch(text))  # it shows an address
        self.pointer = self.bare or is_pointer(words)  # it leads to a story without naming it
        self.before = self.after = ""  # the text on its line, back to the last link and on to the next
        self.next_link = ""  # the text of the link after that
        self.neighbours = 0  # other links on its line
        self.usual_host: str | None = None  # of the mail's links
        self._target: Target | None = None

    @property
    def target(self) -> Target:
        """Resolved on first use, which much chrome never reaches."""
        if self._target is None:
            self._target = target_of(self.element.href, self.usual_host)
        return self._target

    @property
    def is_source(self) -> bool:
        """Whether it follows a finished sentence and ends the line: "… (Harbour Times)", or "… More"."""
        if self.next_link or not self.before or LETTER.search(self.after):
            return False
        if self.pointer or self.text[0] in "([":
            return not self.before[-1].isalpha()
        return self.is_label and self.before[-1] in "([（.!?。|·"


def by_line(anchors: list[AnchorFacts]) -> ByLine:
    """Those that have text."""
    lines: ByLine = {}
    for anchor in anchors:
        if anchor.shape != "picture":
            lines.setdefault(anchor.line, []).append(anchor)
    return lines


def gather_facts(layout: Layout, anchors: list[Anchor]) -> list[AnchorFacts]:
    """For each anchor that shows words, or a picture larger than an icon."""
    found: list[AnchorFacts] = []
    last_read = -1
    for each in anchors:
        if each.text:
            index = each.first if each.first == each.last else _main_line(each, layout.lines)
            if index > last_read:
                found += _on_line(layout, last_read := index)
        elif each.alt is not None and (each.width or _SMALLEST_PICTURE) >= _SMALLEST_PICTURE:
            found.append(AnchorFacts(each, each.first, each.look, each.alt, Words(each.alt), "picture"))
    # The same few words on links to several pages name none of them, in whatever language.
    short = [each for each in found if each.shape != "picture" and each.words.count <= LONGEST_POINTER]
    uses = Counter([text for text, _ in {(each.text, each.element.href) for each in short}])
    host = usual_host(anchors)
    for anchor in found:
        anchor.usual_host = host
        if uses.get(anchor.text, 0) >= SHORTEST_SERIES:
            anchor.pointer = True
    return found


def _main_line(anchor: Anchor, lines: list[Line]) -> int:
    """Of a link around a whole card, the line that stands out most."""
    span = range(anchor.first, min(anchor.last, anchor.first + _LONGEST_CARD) + 1)
    return max(span, key=lambda i: (weight(lines[i].runs[-1].look), len(lines[i].text) > SHORTEST_TITLE))


def _on_line(layout: Layout, index: int) -> list[AnchorFacts]:
    line = layout.lines[index]
    if len(line.runs) == 1 and (element := line.runs[0].anchor):  # as most are
        return [AnchorFacts(element, index, line.runs[0].look, line.text, layout.words(index), "alone")]
    links: list[tuple[Anchor, list[Run]]] = []
    gaps: list[list[Run]] = [[]]  # before, between and after the links
    for run in line.runs:
        if run.anchor is None:
            gaps[-1].append(run)
        elif links and not gaps[-1] and links[-1][0].href == run.anchor.href:
            links[-1][1].append(run)  # editors split a link where its formatting changes
        else:
            links.append((run.anchor, [run]))
            gaps.append([])
    around = [_text(gap) if gap else "" for gap in gaps]
    found: list[AnchorFacts] = []
    for number, (element, runs) in enumerate(links):
        look, text = _main_text(runs) if runs[1:] else (runs[0].look, single_spaced(runs[0].text))
        anchor = AnchorFacts(element, index, look, text, Words(text), "inline")
        anchor.before, anchor.after, anchor.neighbours = around[number], around[number + 1], len(links) - 1
        if found:
            found[-1].next_link = text
        found.append(anchor)
    # As in "Ports | Why the cranes went quiet", where both are links.
    topic = len(found) > 1 and around[1] in _TOPIC_ENDS and found[0].is_label and not found[1].is_label
    if found and _opens_line(first := found[topic]):
        if not first.next_link and not LETTER.search(first.after):
            first.shape, first.is_set_apart = "alone", True
        elif _is_set_off(first, (gaps[topic + 1] or links[topic + 1][1])[0].look):
            first.shape, first.is_set_apart = "leading", True
    return found


def _text(runs: list[Run]) -> str:
    return single_spaced(runs[0].text if len(runs) == 1 else "".join([run.text for run in runs]))


def _main_text(runs: list[Run]) -> tuple[Look, str]:
    """Without the kicker that a link may open with, in another colour."""
    look = max(runs, key=lambda run: len(run.text)).look
    kicker = runs[0].look.colour != look.colour and runs[1].text.lstrip()[0].isupper()
    return look, _text(runs[kicker:])


def _opens_line(anchor: AnchorFacts) -> bool:
    """Whether only a bullet, a date or a kicker stands before it, and not the start of a sentence."""
    if not (before := anchor.before) or _MARKER.fullmatch(before):
        return True
    return anchor.words.count >= LONGEST_LABEL and bool(before.isupper() or _LABEL.fullmatch(before))


def _is_set_off(anchor: AnchorFacts, next_look: Look) -> bool:
    """Whether what follows a link is a new thought, and not the rest of its sentence."""
    rest = anchor.after or anchor.next_link
    fades = weight(next_look) < anchor.weight and not rest[0].islower()
    new_sentence = (rest[0].isupper() or rest[:2] == ". ") and anchor.words.count >= LONGEST_LABEL
    return fades or new_sentence or _SEPARATOR.match(rest) is not None
