"""Finds the unlinked words that title a button or a bare address."""

import re

from inbound.extract.anchors.facts import LONGEST_LABEL, AnchorFacts
from inbound.extract.anchors.layout import SHORTEST_BLURB, Layout
from inbound.extract.anchors.pointers import is_pointer
from inbound.extract.roles import Story
from inbound.mail.body.document import Line
from inbound.mail.body.plain_text import IN_PARAGRAPH
from inbound.text.phrases import Words

LONGEST_TITLE = 160  # characters
SENTENCE_END = re.compile(r"[.!?](?<![A-Z.].)(?<!Inc.|Ltd.)[”’\"']?(?: |$|(?=[A-Z][a-z]))|[。！？]")
TITLE_FIELD = re.compile(r"(?:Title|Titel|Titre|Título|Titolo|タイトル|标题|제목) ?[:：] ?")
_SHORTEST_LEAD, _SHORTEST_SENTENCE, _LONGEST_SENTENCE = 10, 20, 240
_LONGEST_WORD = 30
_POINTER_REACH, _BUTTON_REACH = 16, 6


def reach(button: AnchorFacts) -> int:
    """How many lines above a button its title may be: fewer where we do not know its words."""
    return _POINTER_REACH if button.pointer else _BUTTON_REACH


def title_line(layout: Layout, anchor: AnchorFacts, above: Story | None) -> int | None:
    """Looks no further up than the story before."""
    floor = above.anchor.line if above else -1
    if anchor.line > floor and anchor.before and len(bold_lead(layout, anchor.line)) > _SHORTEST_LEAD:
        return anchor.line
    linked = above is not None and above.line == floor
    first = max(floor + 1, anchor.line - reach(anchor))
    for index in reversed(range(first, anchor.line)):
        if layout.plain and TITLE_FIELD.match(layout.lines[index].text):
            return index
        if can_title(layout, index):
            if linked and _is_subtitle(layout, index, floor):
                return None
            return _best_near(layout, anchor, index, first)
    return None if linked and not anchor.bare else _opening_line(layout, anchor, first)


def bold_lead(layout: Layout, index: int) -> str:
    run = layout.lines[index].runs[0]
    return run.text if layout.stands_out(run.look) and not run.anchor and not layout.headings[index] else ""


def first_sentence(text: str) -> str:
    end = SENTENCE_END.search(text, _SHORTEST_SENTENCE, _LONGEST_SENTENCE)
    return clip(text[: end.end()].strip() if end else text, _LONGEST_SENTENCE)


def clip(text: str, limit: int) -> str:
    if len(text) > limit:
        return text[: max(text.rfind(" ", 0, limit), limit - _LONGEST_WORD)].rstrip() + "…"
    return text


def can_title(layout: Layout, index: int) -> bool:
    line = layout.lines[index]
    if not layout.headings[index] or line.text in layout.recurring_headings:
        return False
    return not any(run.anchor for run in line.runs) and not is_pointer(layout.words(line.text))


def _is_subtitle(layout: Layout, heading: int, headline: int) -> bool:
    lighter = layout.headings[heading] < layout.headings[headline]
    return lighter and heading - headline <= 2 and layout.closeness(heading) >= layout.closeness(headline)


def _best_near(layout: Layout, anchor: AnchorFacts, heading: int, first: int) -> int:
    """The nearest heading may name a section around the link's own box, or be a subtitle."""
    inner = _opening_line(layout, anchor, heading + 1)
    if layout.plain:
        return inner if inner and layout.opens_box(inner) else heading
    if inner and heading + 1 < inner < anchor.line - 1:
        return inner
    if not _has_blurb(layout, heading, anchor.line + 1):  # a name, a date or a price in bold, after the blurb
        for upper in reversed(range(first, heading)):
            if layout.headings[upper] > layout.headings[heading] and can_title(layout, upper):
                opens_card = layout.boundary(upper - 1, anchor.line) == upper
                boxed = opens_card or layout.closeness(heading) >= layout.closeness(upper)
                return upper if boxed and _has_blurb(layout, upper, heading) else heading
    upper = heading - 1
    if upper < first or not can_title(layout, upper) or layout.opens_box(heading):
        return heading
    heavier = layout.headings[upper] > layout.headings[heading]
    return upper if heavier and layout.words(layout.lines[upper].text).count >= LONGEST_LABEL else heading


def _has_blurb(layout: Layout, heading: int, stop: int) -> bool:
    return any(len(line.text) >= SHORTEST_BLURB for line in layout.lines[heading + 1 : stop])


def _opening_line(layout: Layout, anchor: AnchorFacts, first: int) -> int | None:
    """Where nothing is set in bold, the title is the short line that opens the link's paragraph or box."""
    if not anchor.pointer or first >= anchor.line or (anchor.bare and anchor.shape == "inline"):
        return None
    top = anchor.line - 1
    inside = IN_PARAGRAPH if layout.plain else layout.closeness(anchor.line)
    while top > first and layout.closeness(top) >= inside:
        top -= 1
    options = [top, anchor.line - 1]
    if layout.plain and layout.closeness(anchor.line + 1) == layout.closeness(anchor.line) == IN_PARAGRAPH:
        options.reverse()  # the address stands between the title and the blurb
    if layout.plain and top > first:
        options.append(top - 1)  # a blank line may also part the title from its blurb
    return next((index for index in options if _reads_as_title(layout.lines[index])), None)


def _reads_as_title(line: Line) -> bool:
    text = line.text
    if line.runs[0].anchor:
        return False
    sentence = text.endswith((".", "。", ",", "、")) and not text.endswith("..")
    return len(text) <= LONGEST_TITLE and not sentence and "://" not in text and not is_pointer(Words(text))
