"""The parts of a mail that are paid for, or that list jobs and events."""

import re
from collections.abc import Iterator

from inbound.extract.anchors.facts import LONGEST_LABEL
from inbound.extract.anchors.layout import MASTHEAD_LINES, SHORTEST_SERIES, SIZE_STEP, Layout
from inbound.extract.roles import Story
from inbound.extract.stories.cards import Cards
from inbound.extract.stories.words import (
    ANY_PAID,
    NOTICES,
    OFFERS,
    OWN_OFFERS,
    PAID,
    PAID_BY,
    PAID_FOR,
    PITCHES,
)
from inbound.text.phrases import Words

_NEWS = frozenset({"current", "world", "recent", "global"})  # "World events" are not events to attend
_LONGEST_MARK, _LONGEST_TAG, _LONGEST_SECTION_NAME, _LONGEST_NOTICE = 80, 40, 60, 600  # characters
_LONGEST_PITCH = 200
_LONGEST_ADVERT, _LONGEST_SECTION = 14, 200  # lines
_OPENING_TAG = re.compile(r"[(\[【（]?([\w ]{2,20}+)[)\]】）:]")  # "(Sponsor)" or "Sponsored:"
_CLOSING_TAG = re.compile(r"[(\[【（]([^()\[\]【】（）]+).$")
_JOB = re.compile(
    r"(?:[A-Z][\w/-]{1,20},? ){1,4}(?:Engineer|Developer|Manager|Designer|Analyst|Scientist|Editor)s?"
    r"(?: at [A-Z]| @|.{0,40}\b(?:Remote|Hybrid|[Ff]ull[- ][Tt]ime)\b)"
)
_PRICES = re.compile(r"(?:(?:From )?[$£€¥] ?\d[\d.,]{0,8} ?|\d[\d.,]{0,8} ?€ ?){1,2}")
_DANGLING = ("with", "by", "von", "par", "por")


def mark_sections(layout: Layout, cards: Cards, stories: list[Story]) -> None:
    """Makes stories sponsors or mentions, by their section."""
    titles = {story.line for story in cards if story.form == "card"}
    paid, notices = set(_paid_lines(layout, cards, titles)), set(_notice_lines(layout, titles))
    only_notices = len(cards) >= SHORTEST_SERIES and all(story.line in notices for story in cards)
    if only_notices and layout.length < _LONGEST_NOTICE * len(cards):
        notices = set()  # to the reader of a mail that lists nothing else, these are the items
    for story in stories:
        named = story.anchor.look.region == "sponsor" and "sponsor" not in layout.false_regions
        if named or story.line in paid:
            story.kind, story.reason = "sponsor", "marked as paid"
        elif story.kind == "article" and (story.line in notices or _is_offer(layout, story)):
            story.kind, story.reason = "mention", "a job, an event, an offer or a reference"


def _is_offer(layout: Layout, story: Story) -> bool:
    """By its title, its button or its blurb. A post that opens the mail is none, whatever it sells."""
    anchor = story.anchor
    if story.title != anchor.text and not anchor.text.islower() and OFFERS.opens(anchor.words):
        return True
    below = [line.text for line in layout.lines[story.line + 1 : story.line + 3]]
    pitch = Words(f"{'' if anchor.look.heading else anchor.text} {story.summary or ''}"[:_LONGEST_PITCH])
    sells = any(map(_PRICES.fullmatch, below)) or _JOB.match(story.title or "") or PITCHES.occurs_in(pitch)
    return bool(sells) and story.line >= MASTHEAD_LINES


def _paid_lines(layout: Layout, cards: Cards, titles: set[int]) -> Iterator[int]:
    for index, line in enumerate(layout.lines):
        text = line.text
        if len(text) <= _LONGEST_MARK and not ANY_PAID.occurs_in(layout.words(index)):
            continue
        tag = _OPENING_TAG.match(text) or (text[-1] in ")]】）" and _CLOSING_TAG.search(text[-_LONGEST_TAG:]))
        tagged = tag and (PAID.is_all_of(words := Words(tag[1])) or PAID_FOR.opens(words))
        if len(text) > _LONGEST_MARK and not tagged:
            continue
        owner = next((story for story in cards if index in cards[story]), None)
        words, last = layout.words(index), line.runs[-1]
        signed = not last.anchor and (PAID.is_all_of(Words(last.text)) or words.text.endswith(" sponsor"))
        announced = PAID.is_all_of(words) or (index not in titles and PAID_BY.opens(words))
        opens_section = index and (layout.opens_box(index) or last.look.heading)
        if text[0] == "*" != text[-1] and announced:  # a footnote that explains the stars
            above = range(max(index - _LONGEST_ADVERT, 0), index)
            yield from (starred for starred in above if layout.lines[starred].text.endswith("*"))
        elif owner and (signed or announced) and _closes_card(layout, index, owner, cards[owner]):
            yield from cards[owner]
        elif announced or (layout.headings[index] and PAID_FOR.occurs_in(words)):
            only_a_logo_follows = words.text.endswith(_DANGLING) and not opens_section
            yield from () if only_a_logo_follows else _advert_from(layout, index, titles)
        elif tagged or (signed and len(line.runs) > 1):
            yield from cards[owner] if owner else (index,)


def _closes_card(layout: Layout, index: int, owner: Story, card: range) -> bool:
    """Whether a mark belongs to the card above it. An essay is not the advert of its sponsor."""
    is_post = owner.line < MASTHEAD_LINES - 1 and layout.is_essay(1)
    if is_post or (layout.opens_box(index) and index > owner.line + 1):
        return False
    inside = layout.closeness[index] > layout.closeness[card.start]
    return inside and 0 < index - owner.line <= 3 and not layout.headings[index]


def _advert_from(layout: Layout, mark: int, titles: set[int]) -> range:
    """To the end of the mark's own box or, in a flat mail, to the heading after the advert's."""
    boxed = layout.opens_box(mark) and mark > 0
    outside = min(layout.closeness[mark] + boxed, layout.closeness[mark + 1])
    section = layout.headings[mark]
    stop, seen_title = mark + 1, False
    while stop < min(len(layout.lines), mark + _LONGEST_ADVERT):
        if stop > mark + 1 and layout.closeness[stop] < outside:
            break
        if stop in titles or layout.headings[stop]:
            outranked = section > max(layout.headings[stop], layout.body_size + SIZE_STEP)
            had_its_say = seen_title or (stop > mark + 2 and not boxed)
            opens_story = stop in titles or layout.is_large(layout.lines[stop].runs[0].look)
            if had_its_say and opens_story and not outranked:
                break
            seen_title = True
        stop += 1
    return range(mark, stop)


def _notice_lines(layout: Layout, titles: set[int]) -> Iterator[int]:
    """From a heading such as "Jobs" to the next one as heavy, or to the end of its box."""
    for start, line in enumerate(layout.lines):
        size = layout.headings[start]
        if not (size or line.runs[0].look.bold) or len(line.text) > _LONGEST_SECTION_NAME or start in titles:
            continue
        if not _names_notices(layout.words(start)):
            continue
        # A label in small print has only the box that follows it.
        outside = layout.closeness[start] - bool(size and not layout.opens_box(start))
        for index in range(start + 1, min(start + _LONGEST_SECTION, len(layout.lines))):
            next_section = size and index not in titles and layout.headings[index] >= size - 1
            if next_section or (index > start + 1 and layout.closeness[index] <= outside):
                break
            yield index


def _names_notices(words: Words) -> bool:
    events = "events" in words.words and _NEWS.isdisjoint(words.words)
    short = words.count <= LONGEST_LABEL + 1
    return (short and (events or NOTICES.occurs_in(words))) or OWN_OFFERS.occurs_in(words)
