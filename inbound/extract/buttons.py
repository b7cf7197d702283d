"""Stories whose headline is not a link: a button, a bare address or a picture leads to them."""

from bisect import bisect_right

from inbound.extract.layout import Layout
from inbound.extract.phrases import Words
from inbound.extract.spots import Shape, Spot, is_pointer
from inbound.extract.story import Story, story_at
from inbound.extract.words_chrome import ACTIONS, HOUSEKEEPING
from inbound.extract.words_story import READ_ON

_FURTHEST_HEADING = 16
_LONGEST_TITLE = 160
_LONGEST_BUTTON = 8
_SHORTEST_BLURB = 50
_NOT_TITLES = frozenset(
    {"logo", "banner", "header", "image", "photo", "icon", "jpg", "png", "gif", "screenshot"}
)


def follow_buttons(layout: Layout, spots: list[Spot], headlines: list[Story]) -> list[Story]:
    """Folds each button into the linked headline above it, or gives it the unlinked one as its title."""
    by_line = {story.line: story for story in headlines}
    starts = sorted(by_line)
    stories: list[Story] = []
    last = -1  # the line of the last button that made a story
    for spot in filter(_is_button, spots):
        position = bisect_right(starts, spot.line)
        above = by_line[starts[position - 1]] if position else None
        floor = max(above.line if above else -1, last)
        heading = _title_line(layout, spot, floor, bool(above) and floor != last)
        if heading is not None:
            if story := _under_heading(layout, spot, heading):
                stories.append(story)
                last = spot.line
        elif above and above.line == floor and spot.line - floor <= _FURTHEST_HEADING:
            _fold(spot, above)
        elif stories and spot.line - last <= 1 and not spot.bare:
            _fold(spot, stories[-1])
    return stories


def _is_button(spot: Spot) -> bool:
    if spot.shape is Shape.PICTURE:
        return False
    if spot.shape is Shape.INLINE:  # "… and so it ended. Read more"
        opens_sentence = not spot.before[-1:].isalpha() or spot.words.unspaced
        return spot.pointer and opens_sentence and len(spot.after) <= 3
    return spot.pointer or (spot.shape is Shape.ALONE and spot.words.count <= _LONGEST_BUTTON)


def _fold(spot: Spot, story: Story) -> None:
    if spot.target is None or (spot.bare and not spot.target.opaque and spot.target != story.target):
        return
    spot.dropped = "a button of the story above it"
    if story.target.opaque and not spot.target.opaque and READ_ON.opens(spot.words):
        story.target = spot.target


def _title_line(layout: Layout, spot: Spot, floor: int, under_headline: bool) -> int | None:
    """The unlinked line that titles a button, looking no further up than the story before."""
    lines, headings = layout.lines, layout.headings
    if spot.before and len(_bold_lead(layout, spot.line)) > 10:
        return spot.line
    first = max(floor + 1, spot.line - _FURTHEST_HEADING)
    for index in range(spot.line - 1, first - 1, -1):
        if (
            not headings[index]
            or any(run.anchor for run in lines[index].runs)
            or is_pointer(Words(lines[index].text))
        ):
            continue
        if (
            under_headline
            and headings[index] < headings[floor]
            and layout.joint(layout.boundary(floor, index)) >= layout.joint(floor)
        ):
            continue  # a subtitle or subheading of the linked story
        if layout.plain and _opens_block(layout, spot, index + 1) is not None:
            break
        subtitled = (
            index > first and headings[index - 1] > headings[index] and Words(lines[index - 1].text).count > 3
        )
        return index - subtitled
    return None if under_headline and not spot.bare else _opens_block(layout, spot, first)


def _opens_block(layout: Layout, spot: Spot, first: int) -> int | None:
    """Where nothing is set in bold, the title is the short line that opens the link's paragraph or box."""
    if not spot.pointer or first >= spot.line:
        return None
    top = spot.line - 1
    while top > first and layout.joint(top) >= max(
        layout.joint(spot.line), layout.joint(top + 1) if layout.plain else 0
    ):
        top -= 1
    for index in (top, spot.line - 1):
        text = layout.lines[index].text
        sentence = text.endswith((".", "。", ",", "、")) and not text.endswith("..")
        if len(text) <= _LONGEST_TITLE and not sentence and not is_pointer(Words(text)) and "://" not in text:
            return index
    return None


def _bold_lead(layout: Layout, index: int) -> str:
    run = layout.lines[index].runs[0]
    return run.text if layout.stands_out(run.look) and not run.anchor else ""


def _under_heading(layout: Layout, spot: Spot, heading: int) -> Story | None:
    title = _bold_lead(layout, heading) if heading == spot.line else layout.lines[heading].text
    blurb = " ".join(line.text for line in layout.lines[heading + 1 : spot.line][-2:])
    words = Words(title if spot.pointer else f"{title} {blurb}")
    if ACTIONS.occurs_in(words) or HOUSEKEEPING.occurs_in(words):
        spot.dropped = "under a heading about the mail itself"
        return None
    if not spot.pointer and (len(blurb) < _SHORTEST_BLURB or blurb.endswith(":")):
        return None
    return story_at(spot, "article", "the link under an unlinked headline", title, heading)


def follow_pictures(layout: Layout, spots: list[Spot], stories: list[Story]) -> list[Story]:
    """A picture is a story only where no words link to it: its title is the heading below it, or its alt text."""
    known = {story.target.url_hash for story in stories}
    linked = {spot.line for spot in spots if spot.shape is not Shape.PICTURE} | {
        story.line for story in stories
    }
    found = []
    for spot in spots:
        if spot.shape is not Shape.PICTURE or spot.target is None:
            continue
        spot.dropped = "a picture with no story of its own"
        crowded = not linked.isdisjoint(range(spot.line - 2, spot.line + 3))
        if (
            spot.target.url_hash in known
            or (crowded and not _is_described(spot))
            or (crowded and spot.target.opaque)
        ):
            continue
        below = layout.lines[spot.line : spot.line + 2]
        if (
            len(below) == 2
            and layout.headings[spot.line]
            and len(below[1].text) >= _SHORTEST_BLURB
            and not crowded
        ):
            found.append(story_at(spot, "article", "a picture above an unlinked headline", below[0].text))
        elif _is_described(spot):
            found.append(story_at(spot, "article", "a picture that names its story", spot.text))
    # Amid much text, linked pictures are illustrations and banners.
    if layout.length > 600 * len(found) + 300 * len(stories) or (len(found) == 1 and stories):
        return []
    for story in found:
        story.spot.dropped = None
    return found


def _is_described(spot: Spot) -> bool:
    return spot.words.count > 2 and _NOT_TITLES.isdisjoint(spot.words.words) and not is_pointer(spot.words)
