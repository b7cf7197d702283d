"""Stories whose headline is not a link: a button or a bare address leads to them."""

from bisect import bisect_right

from inbound.extract.cards import clip, first_sentence
from inbound.extract.chrome_urls import has_slug
from inbound.extract.layout import Layout
from inbound.extract.spots import Spot, is_pointer
from inbound.extract.story import Story, story_at
from inbound.extract.titles import FAR, LONGEST_TITLE, NEAR, SHORTEST_BLURB, bold_lead, title_line
from inbound.extract.words_chrome import ACTIONS, HOUSEKEEPING
from inbound.extract.words_story import OFFERS, READ_ON
from inbound.text.phrases import Words

_LONGEST_BUTTON = 14  # words
_FOLDED = "a button of the story above it"


def follow_buttons(layout: Layout, spots: list[Spot], headlines: list[Story]) -> list[Story]:
    """Folds each button into the linked headline above it, or gives it the unlinked one as its title."""
    starts = [story.line for story in headlines]
    stories: list[Story] = []
    for spot in spots:
        if not _is_button(spot, layout):
            continue
        position = bisect_right(starts, spot.line)
        if position < len(starts) and _is_kicker(layout, spot, starts[position]):
            continue
        owners = [*headlines[max(position - 1, 0) : position], *stories[-1:]]
        above = max(owners, key=lambda story: story.spot.line, default=None)
        heading = title_line(layout, spot, above)
        if heading is None and above and _is_in_reach(spot, above):
            _fold(spot, above)
        elif story := _after_teaser(layout, spot) if heading is None else _under(layout, spot, heading):
            stories.append(story)
    if len(headlines) == 1 == len(stories):
        post, button = starts[0], stories[0].line
        if post < button and layout.headings[post] > layout.headings[button]:
            return []  # one button under a subheading of an essay is an aside
    if stories and _is_appeal(layout, stories[-1], headlines + stories[:-1]):
        stories.pop().spot.dropped = "an appeal after the last story"
    return stories


def _is_appeal(layout: Layout, last: Story, others: list[Story]) -> bool:
    """Many mails close by asking for something, in a block that looks like none of their stories."""
    if len(others) < 3 or last.spot.pointer or last.kind != "article" or has_slug(last.target):
        return False
    size = layout.headings[last.line]
    return all(story.line < last.line and layout.headings[story.line] != size for story in others)


def _is_button(spot: Spot, layout: Layout) -> bool:
    if spot.shape == "picture":
        return False
    if spot.shape != "inline":
        return spot.pointer or (spot.shape == "alone" and spot.words.count <= _LONGEST_BUTTON)
    headed = any(layout.headings[max(spot.line - 2, 0) : spot.line])
    if layout.plain and spot.bare and not any(map(str.isalpha, spot.before)) and len(spot.after) < 20:
        return True
    if layout.plain and headed and spot.bare and spot.neighbours < 2:
        return True
    # "… and so it ended. Read more", or "The full story is here."
    stands_free = not spot.before[-1:].isalpha() or spot.words.unspaced or is_pointer(Words(spot.before))
    return spot.pointer and stands_free and len(spot.after) <= 3


def _is_kicker(layout: Layout, spot: Spot, headline: int) -> bool:
    """It shares a box with the headline below it, and so ends nothing above."""
    return headline - spot.line <= 2 and layout.boundary(spot.line - 1, headline) == spot.line


def _is_in_reach(spot: Spot, story: Story) -> bool:
    has_button = story.spot.line != story.line
    return spot.line - story.spot.line <= (1 if has_button else FAR if spot.pointer else NEAR)


def _fold(spot: Spot, story: Story) -> None:
    """A link that is known to lead elsewhere stays, as a mention."""
    target = spot.target
    if target is None or target.opaque or target.url_hash == story.target.url_hash:
        spot.dropped = _FOLDED
    elif story.target.opaque and READ_ON.opens(spot.words) and spot.line - story.line <= NEAR:
        spot.dropped, story.target = _FOLDED, target


def _under(layout: Layout, spot: Spot, heading: int) -> Story | None:
    title = bold_lead(layout, heading) if heading == spot.line else layout.lines[heading].text
    blurb = " ".join(line.text for line in layout.lines[heading + 1 : spot.line][-2:])
    words = Words(title if spot.pointer else f"{title} {blurb}")
    if ACTIONS.occurs_in(words) or HOUSEKEEPING.occurs_in(words):
        spot.dropped = "under a heading about the mail itself"
        return None
    if not spot.pointer and (len(blurb) < SHORTEST_BLURB or blurb.endswith(":")):
        return None
    if OFFERS.opens(spot.words):
        return story_at(spot, "mention", "the button of an offer or an event", title, heading)
    return story_at(spot, "article", "the link under an unlinked headline", title, heading)


def _after_teaser(layout: Layout, spot: Spot) -> Story | None:
    """With no headline, a "read more" is titled by the first sentence of the text that it continues."""
    index = spot.line if spot.before else spot.line - 1
    if index < 0 or not READ_ON.opens(spot.words) or spot.words.count > 3 or "here" in spot.words.words:
        return None
    teaser = layout.lines[index].text
    if len(teaser) < SHORTEST_BLURB:
        return None
    title = clip(first_sentence(teaser), LONGEST_TITLE)
    return story_at(spot, "article", "continues a teaser", title, index)
