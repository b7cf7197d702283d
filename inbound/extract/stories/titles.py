"""Finds the unlinked words that title a button or a bare address."""

import re

from inbound.extract.anchors.facts import LONGEST_LABEL, AnchorFacts
from inbound.extract.anchors.layout import Layout
from inbound.extract.anchors.pointers import is_pointer
from inbound.extract.roles import Story
from inbound.mail.body.plain_text import IN_PARAGRAPH

LONGEST_TITLE = 160  # characters
SENTENCE_END = re.compile(r"[.!?](?<![A-Z.].)(?<!Inc.|Ltd.)[”’\"']?(?: |$|(?=[A-Z][a-z]))|[。！？]")
_URL = r"https?://[\w.-]+/[!-~]*[\w/=]"
_SPELLED_OUT_URL = re.compile(rf" ?(?:[(<\[] ?{_URL} ?[)>\]]|{_URL})", re.ASCII)
_SHORTEST_SENTENCE, _LONGEST_SENTENCE, _LONGEST_WORD = 20, 240, 30
_REACH = 16  # lines above a button


def title_line(layout: Layout, anchor: AnchorFacts, above: Story | None) -> int | None:
    """Looks no further up than the story before."""
    floor = above.anchor.line if above else -1
    linked = above is not None and above.line == floor
    first = max(floor + 1, anchor.line - _REACH)
    for index in reversed(range(first, anchor.line)):
        if can_title(layout, index):
            if linked and index - floor <= 2 and layout.headings[index] < layout.headings[floor]:
                return None  # the subtitle of the headline above
            if index > first and _outranks(layout, index - 1) and not layout.plain:
                return index - 1
            # The heading may name a section, around a box that has a title of its own.
            inner = _opening_line(layout, anchor, index + 1)
            return inner if inner and layout.opens_box(inner) else index
    return None if linked and not anchor.bare else _opening_line(layout, anchor, first)


def _outranks(layout: Layout, index: int) -> bool:
    """Whether a line is a title with a subtitle or a byline under it, and not the name of a section."""
    heavier = layout.headings[index] > layout.headings[index + 1] and not layout.opens_box(index + 1)
    return heavier and layout.words(index).count > LONGEST_LABEL


def first_sentence(text: str) -> str:
    end = SENTENCE_END.search(text, _SHORTEST_SENTENCE, _LONGEST_SENTENCE)
    return clip(text[: end.end()].strip() if end else text, _LONGEST_SENTENCE)


def clip(text: str, limit: int) -> str:
    if len(text) > limit:
        return text[: max(text.rfind(" ", 0, limit), limit - _LONGEST_WORD)].rstrip() + "…"
    return text


def without_urls(text: str) -> str:
    """Plain text spells out its links, trackers and all, in mid-sentence. A URL that stands alone stays."""
    return (_SPELLED_OUT_URL.sub("", text).strip() or text) if "://" in text else text


def can_title(layout: Layout, index: int) -> bool:
    return bool(layout.headings[index]) and not any(run.anchor for run in layout.lines[index].runs)


def _opening_line(layout: Layout, anchor: AnchorFacts, first: int) -> int | None:
    """Where nothing is set in bold, the title is the short line that opens the link's paragraph or box."""
    if not anchor.pointer or first >= anchor.line:
        return None
    top = anchor.line - 1
    inside = IN_PARAGRAPH if layout.plain else layout.closeness[anchor.line]
    while top > first and layout.closeness[top] >= inside:
        top -= 1
    options = [top, anchor.line - 1, top - 1 if layout.plain and top > first else top]  # past a blank line
    return next((index for index in options if _reads_as_title(layout, index)), None)


def _reads_as_title(layout: Layout, index: int) -> bool:
    line = layout.lines[index]
    sentence = len(line.text) > LONGEST_TITLE or line.text[-1] in ".。,、"
    return not (sentence or line.runs[0].anchor or is_pointer(layout.words(index)))
