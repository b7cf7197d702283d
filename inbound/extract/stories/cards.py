"""A story's card is the lines that belong to it: kicker, title, byline, blurb and button."""

from inbound.extract.anchors.layout import BOLD_WEIGHT, SHORTEST_BLURB, SHORTEST_SERIES, SIZE_STEP, Layout
from inbound.extract.roles import Owners, Story

_LINES_ABOVE, _LINES_BELOW = 3, 12
_SHORTEST_SUMMARY, _LONGEST_CAPTION = 20, 60  # characters
_SEPARATORS = " -–—―:：|/·•.,*”’"


def find_cards(layout: Layout, stories: list[Story]) -> Owners:
    """Divides the lines between stories, which come in the order of their titles."""
    starts, floor, kickers = [], -1, _have_kickers(layout, stories)
    for story in stories:
        # A card opens at the loosest tie between its title and the story before.
        above = range(story.line - kickers, max(floor, story.line - _LINES_ABOVE - 1), -1)
        is_card = above and story.form == "card"
        starts.append(min(above, key=layout.closeness.__getitem__) if is_card else story.line)
        floor = max(story.line, story.anchor.element.last)
    for story, start, limit in zip(stories, starts, [*starts[1:], len(layout.lines)], strict=False):
        story.card = range(start, min(_end(layout, story, start, limit), len(layout.lines)))
    return {index: story for story in stories for index in story.card}


def _have_kickers(layout: Layout, stories: list[Story]) -> bool:
    """Whether every title, the first too, stands under a short line in one look."""
    above = [layout.lines[story.line - 1] for story in stories if story.line]
    looks = [line.runs[-1].look for line in above if len(line.text) < SHORTEST_BLURB]
    return SHORTEST_SERIES <= len(looks) == len(stories) and len(set(looks)) == 1


def _end(layout: Layout, story: Story, start: int, limit: int) -> int:
    stop, linked = story.line + 1, story.anchor.element.last
    limit = min(limit, stop + (_LINES_BELOW if story.form == "card" else 0))
    rival = layout.headings[story.line] or layout.body_size + BOLD_WEIGHT
    # What lies outside the box around the title and the next line is not part of the card.
    outside = min(layout.closeness[start], layout.closeness[stop] - 1)
    while stop < limit and (
        stop <= linked or (layout.closeness[stop] > outside and layout.headings[stop] < rival)
    ):
        stop += 1
    return stop


def find_blurb(layout: Layout, story: Story, byline_line: int | None) -> str | None:
    anchor, title = story.anchor, story.title or ""
    if story.line == anchor.line != byline_line and (anchor.before or anchor.after):
        text = layout.lines[story.line].text
        before, found, rest = text.partition(title or anchor.text)
        whole = story.form == "item" and (not found or len(before) >= _SHORTEST_SUMMARY)
        if len(blurb := (text if whole else rest).lstrip(_SEPARATORS)) >= _SHORTEST_SUMMARY:
            return blurb
    for index in range(story.line + 1, story.card.stop):
        text, size = layout.lines[index].text, layout.lines[index].runs[0].look.size
        caption = len(text) < _LONGEST_CAPTION and size < layout.body_size - SIZE_STEP
        long = len(text) >= _SHORTEST_SUMMARY // (1 if text.isascii() else 2)
        repeats = text in title or text == anchor.text or index == byline_line
        if long and not (caption or repeats or text.startswith(("#", "//", "http"))):
            return text.removeprefix("* ")
    return None
