"""The parts of a mail that are paid for, or that list jobs and events."""

import re
from collections.abc import Iterator

from inbound.extract.anchors.layout import Layout
from inbound.extract.roles import Dropped, Owners, Roles, Story
from inbound.extract.stories.sponsors import paid_lines
from inbound.extract.stories.words import CALLS, NOTICES, OFFERS, PITCHES

_NEWS = frozenset({"current", "world", "recent", "global"})  # "World events" are not events to attend
_LONGEST_HEADING, _LONGEST_SECTION = 5, 200  # words, and lines
_JOB = re.compile(
    r"(?:[A-Z][\w/-]{1,20},? ){1,4}(?:Engineer|Developer|Manager|Designer|Analyst|Scientist|Editor)s?"
    r"(?: at [A-Z]| @|.{0,40}\b(?:Remote|Hybrid|[Ff]ull[- ][Tt]ime)\b)"
)


def mark_sections(layout: Layout, owners: Owners, stories: list[Story]) -> Roles:
    """Makes stories sponsors or mentions, by their section. Gives back those that only promote the mail."""
    titles = {story.line for story in stories if story.form == "card"}
    paid, notices = set(paid_lines(layout, owners, titles)), set(_notice_lines(layout, titles))
    dropped: Roles = {}
    for story in stories:
        anchor = story.anchor
        if story.line in paid or (anchor.look.region == "sponsor" and "sponsor" not in layout.false_regions):
            story.kind, story.reason = "sponsor", "marked as paid"
            continue
        if story.kind == "mention" and anchor.text[:1].isupper() and CALLS.opens(anchor.words):
            dropped[anchor] = Dropped.HOUSEKEEPING
        elif story.kind == "article" and (story.line in notices or _is_offer(layout, story)):
            story.kind, story.reason = "mention", "a job, an event, an offer or a reference"
    return dropped


def _is_offer(layout: Layout, story: Story) -> bool:
    """By its title, its button or its blurb."""
    anchor = story.anchor
    if story.title != anchor.text and OFFERS.opens(anchor.words):
        return True
    pitched = any(PITCHES.occurs_in(layout.words(i)) for i in (story.line, story.line + 1) if i in story.card)
    return pitched or _JOB.match(story.title or "") is not None


def _notice_lines(layout: Layout, titles: set[int]) -> Iterator[int]:
    """From a heading such as "Jobs" to the next as heavy."""
    for start in layout.heading_lines:
        size, words = layout.headings[start], layout.words(start)
        named = words.count <= _LONGEST_HEADING and NOTICES.occurs_in(words) and _NEWS.isdisjoint(words.words)
        if start in titles or not (named or PITCHES.occurs_in(words)):
            continue
        outside = layout.closeness[start] - (not layout.opens_box(start))
        for index in range(start + 1, min(start + _LONGEST_SECTION, len(layout.lines))):
            next_section = index not in titles and layout.headings[index] >= size - 1
            if next_section or (index > start + 1 and layout.closeness[index] <= outside):
                break
            yield index
