"""Each anchor in its place: what it says, how it looks, and what shares its line."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Literal, NamedTuple

from inbound.extract.anchors.layout import SIZE_STEP, weight
from inbound.extract.anchors.pointers import is_pointer
from inbound.mail.body.document import Anchor, Document, Line, Look, Run, single_spaced
from inbound.text.phrases import Words
from inbound.urls.resolve import Target, resolve

LONGEST_LABEL = 4  # words: a name, a tag or a button has no more, and most titles do
NOWHERE = Target("", b"", "", "", "", "", opaque=False, site=None)  # where an href leads that is not http(s)

# What may stand before a headline: bullets, numbers and emoji, a [tag], or a short label.
_MARKER = re.compile(r"[\W\d_]*+(?:(?<=[\[(【])\w[\w ]{0,14}[\])】]\W*+)?")
_LABEL = re.compile(r"\W*+\w[\w.,()&/]{0,14}(?: [\w.,()&/]{1,15}){0,2} ?[:：|·–—-]\W*+")
_SEPARATOR = re.compile(r"[.,!?\"”»]? ?(?:[-–—―:：|｜/·•(（\[~]|[Bb]y\b|von |par |via\b)")
_LETTER = re.compile(r"[^\W\d_]")
_BARE_URL = re.compile(r"(?:https?://|www\.)\S+|[a-z0-9.-]+\.[a-z]{2,6}/\S*")
_NO_WORDS = Words("")
_CONTEXT = 300  # characters kept on each side of a link
_LONGEST_TAIL = 5  # characters after the last link of a line, such as a bracket or an arrow
_LONGEST_CARD = 20  # lines in one link
_LONGEST_KICKER, _SHORTEST_SUBTITLE, _SHORTEST_TITLE = 30, 12, 20  # characters
_FEWEST_REPEATS = 3

# A link that is "alone" fills its line. A "leading" one opens it, and is set off from the rest.
Shape = Literal["picture", "alone", "leading", "inline"]
Resolver = Callable[[str], Target | None]


class AnchorFacts(NamedTuple):  # a frozen dataclass takes four times as long to make
    element: Anchor
    resolve: Resolver
    line: int
    look: Look
    text: str  # of a picture, its alt text
    words: Words
    shape: Shape
    before: str = ""  # the text on its line, back to the last link and on to the next
    after: str = ""
    next_link: str = ""  # the text of the link after that
    neighbours: int = 0  # other links on its line
    bare: bool = False  # its text is an address
    pointer: bool = False  # its text leads to a story without naming it

    @property
    def target(self) -> Target:
        """Resolved on first use, which half of all anchors never reach."""
        return self.resolve(self.element.href) or NOWHERE

    @property
    def style(self) -> tuple[float, bool, bool]:
        """Links of one style are a series, and play one part."""
        return self.look[:3]

    @property
    def is_set_apart(self) -> bool:
        return self.shape in ("alone", "leading")

    @property
    def is_label(self) -> bool:
        return self.words.count <= LONGEST_LABEL

    @property
    def is_source(self) -> bool:
        """Whether it follows a finished sentence and ends the line: "… (Harbour Times)", or "… More"."""
        if self.next_link or not self.before or len(self.after) > _LONGEST_TAIL or _LETTER.search(self.after):
            return False
        if self.pointer or self.text[0] in "([":
            return not self.before[-1].isalpha() or self.text.isupper()
        return self.is_label and self.before[-1] in "([（.!?。|·" and not self.text.endswith(".")


# Anchors and stories are keys by identity: hashing all their fields would be slow.
AnchorFacts.__hash__ = object.__hash__  # type: ignore[method-assign]


def by_line(anchors: list[AnchorFacts]) -> dict[int, list[AnchorFacts]]:
    """Those that have text."""
    lines: dict[int, list[AnchorFacts]] = {}
    for anchor in anchors:
        if anchor.shape != "picture":
            lines.setdefault(anchor.line, []).append(anchor)
    return lines


def gather_facts(document: Document) -> list[AnchorFacts]:
    """For each anchor, in order."""
    repeated = _repeated_labels(document.anchors)
    resolver = cache(resolve)  # a picture, a title and a button often share an href
    found: dict[Anchor, AnchorFacts] = {}
    for index in sorted({_main_line(anchor, document.lines) for anchor in document.anchors if anchor.text}):
        for facts in _on_line(document.lines[index], index, repeated, resolver):
            known = found.get(facts.element)
            if known is None or _rank(facts.look, facts.text) > _rank(known.look, known.text):
                found[facts.element] = facts
    return [found.get(anchor) or _without_text(anchor, resolver) for anchor in document.anchors]


def _without_text(anchor: Anchor, resolver: Resolver) -> AnchorFacts:
    alt = anchor.alt or ""
    return AnchorFacts(
        anchor, resolver, anchor.first, anchor.look, alt, Words(alt) if alt else _NO_WORDS, "picture"
    )


def _repeated_labels(anchors: list[Anchor]) -> set[str]:
    """The same few words on links to different pages name none of them, in any language."""
    labels = {(each.text, each.href) for each in anchors if each.text.count(" ") < LONGEST_LABEL}
    return {text for text, uses in Counter([text for text, _ in labels]).items() if uses >= _FEWEST_REPEATS}


def _rank(look: Look, text: str) -> tuple[bool, float, bool]:
    return _LETTER.search(text) is not None, weight(look), len(text) > _SHORTEST_TITLE


def _main_line(anchor: Anchor, lines: list[Line]) -> int:
    """Of a link around a whole card, the line that stands out most."""
    if anchor.first == anchor.last:
        return anchor.first
    span = range(anchor.first, min(anchor.last, anchor.first + _LONGEST_CARD) + 1)
    return max(span, key=lambda index: _rank(lines[index].runs[-1].look, lines[index].text))


def _on_line(line: Line, index: int, repeated: set[str], resolver: Resolver) -> Iterator[AnchorFacts]:
    if len(line.runs) == 1 and (anchor := line.runs[0].anchor):  # as most are
        look, words = line.runs[0].look, Words(line.text)
        bare, pointer = _points(line.text, words, look, repeated)
        yield AnchorFacts(
            anchor, resolver, index, look, line.text, words, "alone", bare=bare, pointer=pointer
        )
        return
    groups = _group_by_link(line.runs)
    texts = [group[0].text if len(group) == 1 else "".join([run.text for run in group]) for group in groups]
    links = [(number, anchor) for number, group in enumerate(groups) if (anchor := group[0].anchor)]
    if not links:
        return
    opening = links[1][0] if len(links) > 1 and _opens_with_topic(texts, links[0][0]) else links[0][0]
    edges = [-1, *[number for number, _ in links], len(groups)]
    for (number, anchor), previous, following in zip(links, edges, edges[2:], strict=False):
        look, text = _main_text(groups[number], texts[number])
        text = single_spaced(text)
        words = Words(text)
        before = single_spaced(texts[number - 1][-_CONTEXT:]) if number - 1 > previous else ""
        after = single_spaced(texts[number + 1][:_CONTEXT]) if number + 1 < following else ""
        next_link = texts[following].strip() if following < len(groups) else ""
        shape: Shape
        if number != opening or (
            before and not _may_precede_headline(before, groups[number - 1][0].look, look, words)
        ):
            shape = "inline"
        elif not next_link and not _LETTER.search(after):
            shape = "alone"
        else:
            shape = "leading" if _is_set_off(look, words, groups[number + 1][0], after) else "inline"
        bare, pointer = _points(text, words, look, repeated)
        around = (before, after, next_link, len(links) - 1)
        yield AnchorFacts(anchor, resolver, index, look, text, words, shape, *around, bare, pointer)


def _points(text: str, words: Words, look: Look, repeated: set[str]) -> tuple[bool, bool]:
    """Whether a link is a bare address, and whether it is a pointer of any kind."""
    bare = "." in text and " " not in text and _BARE_URL.fullmatch(text) is not None
    return bare, bare or is_pointer(words) or (text in repeated and not look.heading)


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


def _main_text(runs: list[Run], text: str) -> tuple[Look, str]:
    """Only the title, where one link also holds a kicker or a subtitle."""
    if len(runs) == 1:
        return runs[0].look, text
    first, second = runs[0], runs[1]
    if (
        len(runs) == 2
        and len(first.text) < min(_LONGEST_KICKER, len(second.text))
        and first.look != second.look
    ):
        recoloured = first.look.colour != second.look.colour and weight(first.look) <= weight(second.look)
        set_off = recoloured or first.look.size < second.look.size or first.text.rstrip().endswith(("/", "|"))
        if set_off and not second.text.lstrip()[0].islower():
            return second.look, second.text
    if first.text.count(" ") > 1 and _LETTER.search(second.text):
        smaller = second.look.size <= first.look.size - SIZE_STEP
        lighter = first.look.bold and not any(run.look.bold for run in runs[1:])
        if smaller or (
            lighter and len(second.text) >= _SHORTEST_SUBTITLE and not second.text.lstrip()[0].islower()
        ):
            return first.look, first.text
    return max(runs, key=lambda run: len(run.text)).look, text


def _opens_with_topic(texts: list[str], first: int) -> bool:
    """As in "Ports | Why the cranes went quiet", where both are links."""
    if first or len(texts) < 3 or texts[1].strip() not in "|·/:":
        return False
    return len(texts[0]) < _SHORTEST_TITLE < len(texts[2]) and texts[2].lstrip()[0].isupper()


def _may_precede_headline(before: str, before_look: Look, look: Look, words: Words) -> bool:
    if _MARKER.fullmatch(before):
        return True
    kicker = len(before) < _LONGEST_KICKER and (before.isupper() or before_look.size < look.size)
    return words.count >= LONGEST_LABEL and (kicker or _LABEL.fullmatch(before) is not None)


def _is_set_off(look: Look, words: Words, following: Run, after: str) -> bool:
    """Whether what follows a link is a new thought, and not the rest of its sentence."""
    opening = following.text.lstrip()[0]
    fades = weight(following.look) < weight(look) and not (opening.islower() or opening in ",’'")
    new_sentence = words.count >= LONGEST_LABEL and (opening.isupper() or after[:2] == ". ")
    return fades or new_sentence or _SEPARATOR.match(after or following.text.lstrip()) is not None
