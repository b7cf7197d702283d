"""Finds the unlinked words that title a button or a bare address."""

import re

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import Layout
from inbound.extract.anchors.pointers import is_pointer
from inbound.extract.roles import Story
from inbound.mail.body.document import Line
from inbound.mail.body.plain_text import IN_PARAGRAPH
from inbound.text.phrases import Words

LONGEST_TITLE = 160  # characters
SENTENCE_END = re.compile(r"[.!?](?<![A-Z.].)(?<!Inc.|Ltd.)[”’\"']?(?: |$|(?=[A-Z][a-z]))|[。！？]")
TITLE_FIELD = re.compile(r"(?:Title|Titel|Titre|Título|Titolo|タイトル|标题|제목) ?[:：] ?")
_URL = r"https?://[\w.-]+/[!-~]*[\w/=]"
_SPELLED_OUT_URL = re.compile(rf" ?(?:[(<\[] ?{_URL} ?[)>\]]|{_URL})", re.ASCII)
_SHORTEST_SENTENCE, _LONGEST_SENTENCE, _LONGEST_WORD = 20, 240, 30
_POINTER_REACH, _BUTTON_REACH = 16, 6  # lines above a button: fewer where we do not know its words


def title_line(layout: Layout, anchor: AnchorFacts, above: Story | None) -> int | None:
    """Looks no further up than the story before."""
    floor = above.anchor.line if above else -1
    linked = above is not None and above.line == floor
    first = max(floor + 1, anchor.line - (_POINTER_REACH if anchor.pointer else _BUTTON_REACH))
    for index in reversed(range(first, anchor.line)):
        if layout.plain and TITLE_FIELD.match(layout.lines[index].text):
            return index
        if can_title(layout, index):
            if linked and index - floor <= 2 and layout.headings[index] < layout.headings[floor]:
                return None  # the subtitle of the headline above
            # The heading may name a section, around a box that has a title of its own.
            inner = _opening_line(layout, anchor, index + 1)
            boxed = inner and layout.opens_box(inner) and inner > index + (not layout.plain)
            return inner if boxed else index
    return None if linked and not anchor.bare else _opening_line(layout, anchor, first)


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
    if not anchor.pointer or first >= anchor.line or (anchor.bare and anchor.shape == "inline"):
        return None
    top = anchor.line - 1
    inside = IN_PARAGRAPH if layout.plain else layout.closeness[anchor.line]
    while top > first and layout.closeness[top] >= inside:
        top -= 1
    options = [top, anchor.line - 1]
    if layout.plain and top > first:
        options.append(top - 1)  # a blank line may also part the title from its blurb
    return next((index for index in options if _reads_as_title(layout.lines[index])), None)


def _reads_as_title(line: Line) -> bool:
    text = line.text
    sentence = text.endswith((".", "。", ",", "、")) and not text.endswith("..")
    linked = line.runs[0].anchor or "://" in text
    return len(text) <= LONGEST_TITLE and not (sentence or linked or is_pointer(Words(text)))
