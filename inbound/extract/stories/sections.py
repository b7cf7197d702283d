"""The parts of a mail that are paid for, or that list jobs and events."""

import re
from collections.abc import Iterator

from inbound.extract.anchors.facts import LONGEST_LABEL
from inbound.extract.anchors.layout import MASTHEAD_LINES, SHORTEST_SERIES, SIZE_STEP, Layout
from inbound.extract.roles import Story
from inbound.extract.stories.cards import Cards
from inbound.extract.stories.words import NOTICES, OFFERS, OWN_OFFERS, PAID, PAID_BY, PAID_FOR, PITCHES
from inbound.text.phrases import Words, first_word

_NEWS = frozenset({"current", "world", "recent", "global"})  # "World events" are not events to attend
_LONGEST_MARK, _LONGEST_TAG, _LONGEST_SECTION_NAME, _LONGEST_NOTICE = 80, 20, 60, 600  # characters
_LONGEST_ADVERT, _LONGEST_SECTION = 14, 200  # lines
_TAG = re.compile(r"[(\[【（]([^()\[\]【】（）]{2,40})[)\]】）]")
_JOB = re.compile(
    r"(?:[A-Z][\w/-]{1,20},? ){1,4}(?:Engineer|Developer|Manager|Designer|Analyst|Scientist|Editor)s?"
    r"(?: at [A-Z]| @|.{0,40}\b(?:Remote|Hybrid|[Ff]ull[- ][Tt]ime)\b)"
)
_PRICES = re.compile(r"(?:(?:From )?[$£€¥] ?\d[\d.,]{0,8} ?|\d[\d.,]{0,8} ?€ ?){1,2}")
_OPENINGS = PAID.first_words | PAID_BY.first_words
_DANGLING = ("with", "by", "von", "par", "por")


def mark_sections(layout: Layout, cards: Cards, stories: list[Story]) -> None:
    """Makes stories sponsors or mentions, by their section."""
    titles = {story.line for story in cards if story.form == "card"}
    paid, notices = set(_paid_lines(layout, cards, titles)), set(_notice_lines(layout, titles))
    only_notices = len(cards) >= SHORTEST_SERIES and all(story.line in notices for story in cards)
    if only_notices and layout.length < _LONGEST_NOTICE * len(cards):
        notices = set()  # to the reader of a mail that lists nothing else, these are the items
    for story in stories:
        if story.line in paid or layout.region(story.anchor.look) == "sponsor":
            story.kind, story.reason = "sponsor", "marked as paid"
        elif story.kind == "article" and (story.line in notices or _is_offer(layout, story)):
            story.kind, story.reason = "mention", "a job, an event, an offer or a reference"


def _is_offer(layout: Layout, story: Story) -> bool:
    """By its title, its button or its blurb. A post that opens the mail is none, whatever it sells."""
    anchor = story.anchor
    if story.title != anchor.text and not anchor.text.islower() and OFFERS.opens(anchor.words):
        return True
    priced = any(_PRICES.fullmatch(line.text) for line in layout.lines[story.line + 1 : story.line + 3])
    pitch = f"{'' if anchor.look.heading else anchor.text} {story.summary or ''}"
    sells = priced or _JOB.match(story.title or "") or PITCHES.occurs_in(Words(pitch))
    return bool(sells) and story.line >= MASTHEAD_LINES


def _paid_lines(layout: Layout, cards: Cards, titles: set[int]) -> Iterator[int]:
    owners = {index: story for story, card in cards.items() for index in card}
    for index, line in enumerate(layout.lines):
        text, owner = line.text, owners.get(index)
        # Every line of every mail comes by here, so most are ruled out by their ends alone.
        opens = (opening := first_word(text)) in _OPENINGS or not opening.isascii()
        if (opens or len(line.runs) > 1 or text[-1] in ")]】）") and _is_tagged(layout, index):
            yield from cards[owner] if owner else (index,)
        likely = opens or layout.headings[index] or text[-7:].lower() == "sponsor"
        if len(text) > _LONGEST_MARK or not likely or not _is_mark(layout, index, index in titles):
            continue
        words = layout.words(text)
        opens_section = index and (layout.opens_box(index) or line.runs[0].look.heading)
        only_a_logo_follows = words.text.endswith(_DANGLING) and not opens_section
        if text[0] == "*" != text[-1]:  # a footnote that explains the stars
            above = range(max(index - _LONGEST_ADVERT, 0), index)
            yield from (starred for starred in above if layout.lines[starred].text.endswith("*"))
        elif owner and index > owner.line and _closes_card(layout, index, owner, cards[owner]):
            yield from cards[owner]
        elif not only_a_logo_follows and (PAID_BY.opens(words) or not words.text.endswith(" sponsor")):
            yield from _advert_from(layout, index, titles)


def _is_tagged(layout: Layout, index: int) -> bool:
    """With "(Sponsor)" at either end, "Sponsored:" before it, or such a word in a look of its own."""
    text, runs = layout.lines[index].text, layout.lines[index].runs
    tags = _TAG.findall(text, 0, _LONGEST_TAG) if text[0] in "([【（" else []
    if text[-1] in ")]】）":
        tags += _TAG.findall(text[-2 * _LONGEST_TAG :])
    if (colon := text.find(":", 0, _LONGEST_TAG)) > 0:
        tags.append(text[:colon])
    if len(text) <= _LONGEST_MARK and runs[1:] and not runs[-1].anchor and len(runs[-1].text) < _LONGEST_TAG:
        tags.append(runs[-1].text)
    return any(PAID.is_all_of(tag) or tag.text.startswith("sponsored by") for tag in map(layout.words, tags))


def _is_mark(layout: Layout, index: int, is_title: bool) -> bool:
    """Whether a short line says that something is paid for."""
    words, linked = layout.words(layout.lines[index].text), layout.lines[index].runs[-1].anchor
    if layout.headings[index] and PAID_FOR.occurs_in(words):
        return True
    if is_title:
        return PAID.is_all_of(words) and not linked
    signed = words.text.endswith(" sponsor") and words.count <= LONGEST_LABEL and not linked
    return signed or PAID.is_all_of(words) or PAID_BY.opens(words)


def _closes_card(layout: Layout, index: int, owner: Story, card: range) -> bool:
    """Whether a mark belongs to the card above it. An essay is not the advert of its sponsor."""
    is_post = owner.line < MASTHEAD_LINES - 1 and layout.is_essay(1)
    if is_post or (layout.opens_box(index) and index > owner.line + 1):
        return False
    inside = layout.closeness(index) > layout.closeness(card.start)
    return inside and index - owner.line <= 3 and not layout.headings[index]


def _advert_from(layout: Layout, mark: int, titles: set[int]) -> range:
    """To the end of the mark's own box or, in a flat mail, to the heading after the advert's."""
    boxed = layout.opens_box(mark) and mark > 0
    outside = min(layout.closeness(mark) + boxed, layout.closeness(mark + 1))
    section = layout.headings[mark]
    stop, seen_title = mark + 1, False
    while stop < min(len(layout.lines), mark + _LONGEST_ADVERT):
        if stop > mark + 1 and layout.closeness(stop) < outside:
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
        if len(line.text) > _LONGEST_SECTION_NAME or start in titles or not (size or line.runs[0].look.bold):
            continue
        if not _names_notices(layout.words(line.text)):
            continue
        # A label in small print has only the box that follows it.
        outside = layout.closeness(start) - bool(size and not layout.opens_box(start))
        for index in range(start + 1, min(start + _LONGEST_SECTION, len(layout.lines))):
            next_section = size and index not in titles and layout.headings[index] >= size - 1
            if next_section or (index > start + 1 and layout.closeness(index) <= outside):
                break
            yield index


def _names_notices(words: Words) -> bool:
    events = "events" in words.words and _NEWS.isdisjoint(words.words)
    short = words.count <= LONGEST_LABEL + 1
    return (short and (events or NOTICES.occurs_in(words))) or OWN_OFFERS.occurs_in(words)
