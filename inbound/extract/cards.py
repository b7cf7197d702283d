"""The lines that belong to each story, and the title and summary taken from them."""

import re

from inbound.extract.layout import Layout
from inbound.extract.story import Story
from inbound.mail.headers import one_line

MAX_TITLE = 1_000
MAX_SUMMARY = 600
SENTENCE_END = re.compile(r"[.!?](?<![A-Z.].)(?<!Inc.|Ltd.)[”’\"']?(?: |$|(?=[A-Z][a-z]))|[。！？]")
TITLE_FIELD = re.compile(r"(?:Title|Titel|Titre|Título|Titolo|タイトル|标题|제목) ?[:：] ?")

_LINES_ABOVE = 3
_LINES_BELOW = 12
_SHORTEST_SUMMARY = 20
_MINUTES = r"(?:[^\W\d]{1,12}:? )?\d{1,3}[- ]?(?:min|分|분|мин)[^()\[\]]{0,20}"
_TRAILING_NOTE = re.compile(
    rf"[(\[（](?:{_MINUTES}|github repo|website|sponsor(?:ed)?)[)\]）]$|[-–—·|•] \d{{1,3}} min\w* read$", re.I
)
_LEADING_MARK = re.compile(
    r"(?:[-*•・▶►▼■●◆○→>»]+\ufe0f? ?|\d{1,2}(?:[.)] |[、．])|\[(?:PDF|HTML)\] |【\d{1,2}位?】)+"
)
_SEPARATORS = " -–—―:：|/·•.,"


def deal_cards(layout: Layout, stories: list[Story]) -> None:
    """Divides the lines between stories, which come in the order of their titles."""
    starts = []
    floor = -1
    for story in stories:
        starts.append(max(layout.boundary(max(floor, story.line - _LINES_ABOVE - 1), story.line), 0))
        floor = max(story.line, story.spot.line if story.spot.pointer else story.spot.anchor.last)
    for story, start, limit in zip(stories, starts, [*starts[1:], len(layout.lines)], strict=False):
        stop = story.line + 1
        limit = min(limit, stop + _LINES_BELOW)
        own = layout.headings[story.line] if story.line < len(layout.lines) else 0
        # What lies outside the box around the title and the next line is not part of the card.
        outside = min(layout.shared_depth(start), layout.shared_depth(stop) - 1)
        while stop < limit and (stop <= story.spot.line or layout.shared_depth(stop) > outside):
            if layout.headings[stop] >= (own or layout.body_size + 1.5) and stop > story.spot.anchor.last:
                break
            stop += 1
        story.card = range(start, min(stop, len(layout.lines)))


def summarise(layout: Layout, story: Story, byline_line: int | None) -> str | None:
    spot = story.spot
    if story.line == spot.line and spot.shape != "picture" and len(spot.after + spot.before) >= 30:
        rest = layout.lines[story.line].text.partition(story.title or spot.text)[2].lstrip(_SEPARATORS)
        if len(rest) >= _SHORTEST_SUMMARY and byline_line != story.line:
            return rest
    for index in range(story.line + 1, story.card.stop):
        text = layout.lines[index].text
        caption = len(text) < 60 and layout.lines[index].runs[0].look.size < layout.body_size - 2
        prose = len(text) >= _SHORTEST_SUMMARY // (1 if text.isascii() else 2) and not text.startswith(
            ("#", "//", "http")
        )
        if (
            prose
            and not caption
            and index != byline_line
            and text not in (story.title or "")
            and text != spot.text
        ):
            return text
    return None


def clean_title(title: str | None) -> str | None:
    title = one_line((title or "")[: 2 * MAX_TITLE]) or ""
    if mark := _LEADING_MARK.match(title) or TITLE_FIELD.match(title):
        title = title[mark.end() :]
    if title.endswith((")", "]", "）", "read")):
        title = _TRAILING_NOTE.sub("", title)
    return clip(title.rstrip(" :：→›"), MAX_TITLE)


def first_sentence(text: str) -> str:
    end = SENTENCE_END.search(text, _SHORTEST_SUMMARY, MAX_TITLE)
    return text[: end.end() if end else MAX_TITLE].strip()


def clip(text: str | None, limit: int) -> str | None:
    if text and len(text) > limit:
        return text[: max(text.rfind(" ", 0, limit), limit - 30)].rstrip() + "…"
    return text or None
