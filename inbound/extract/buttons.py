"""Stories whose headline is not a link: a button or a bare address leads to them."""

from bisect import bisect_right

from inbound.extract.cards import clip, first_sentence
from inbound.extract.layout import Layout
from inbound.extract.phrases import Words
from inbound.extract.spots import Shape, Spot, is_pointer
from inbound.extract.story import Story, story_at
from inbound.extract.words_chrome import ACTIONS, HOUSEKEEPING
from inbound.extract.words_story import READ_ON

_FURTHEST_HEADING = 16  # in lines, above a "read more"
_FURTHEST_FROM_OTHERS = 6  # above a button whose words we do not know
_LONGEST_TITLE = 160
_LONGEST_BUTTON = 14
_SHORTEST_BLURB = 50


def follow_buttons(layout: Layout, spots: list[Spot], headlines: list[Story]) -> list[Story]:
    """Folds each button into the linked headline above it, or gives it the unlinked one as its title."""
    starts = [story.line for story in headlines]
    stories: list[Story] = []
    for spot in spots:
        if not _is_button(spot, layout):
            continue
        position = bisect_right(starts, spot.line)
        owners = [*headlines[max(position - 1, 0) : position], *stories[-1:]]
        above = max(owners, key=lambda story: story.spot.line, default=None)
        heading = _title_line(layout, spot, above)
        if heading is not None:
            if story := _under_heading(layout, spot, heading):
                stories.append(story)
        elif above and spot.line - above.spot.line <= (
            _FURTHEST_HEADING if above.spot.line == above.line else 1
        ):
            _fold(spot, above)
        elif story := _after_teaser(layout, spot):
            stories.append(story)
    # One button under a subheading of an essay is an aside.
    essay = (
        len(headlines) == 1 == len(stories) and layout.headings[starts[0]] > layout.headings[stories[0].line]
    )
    return [] if essay and starts[0] < stories[0].line else stories


def _is_button(spot: Spot, layout: Layout) -> bool:
    if spot.shape is Shape.PICTURE:
        return False
    if spot.shape is not Shape.INLINE:
        return spot.pointer or (spot.shape is Shape.ALONE and spot.words.count <= _LONGEST_BUTTON)
    if (
        layout.plain
        and spot.bare
        and spot.neighbours < 2
        and any(layout.headings[max(spot.line - 2, 0) : spot.line])
    ):
        return True
    # "… and so it ended. Read more", or "The full story is here."
    stands_free = not spot.before[-1:].isalpha() or spot.words.unspaced or is_pointer(Words(spot.before))
    return spot.pointer and stands_free and len(spot.after) <= 3


def _after_teaser(layout: Layout, spot: Spot) -> Story | None:
    """With no headline, a "read more" is titled by the first sentence of the text that it continues."""
    index = spot.line if spot.before else spot.line - 1
    if index < 0 or not READ_ON.opens(spot.words) or spot.words.count > 3 or "here" in spot.words.words:
        return None
    teaser = layout.lines[index].text
    if len(teaser) < _SHORTEST_BLURB:
        return None
    return story_at(
        spot, "article", "continues a teaser", clip(first_sentence(teaser), _LONGEST_TITLE), index
    )


def _fold(spot: Spot, story: Story) -> None:
    """A link that is known to lead elsewhere stays, as a mention."""
    target = spot.target
    if target is None or target.opaque or target.url_hash == story.target.url_hash:
        spot.dropped = "a button of the story above it"
    elif (
        story.target.opaque and READ_ON.opens(spot.words) and spot.line - story.line <= _FURTHEST_FROM_OTHERS
    ):
        spot.dropped, story.target = "a button of the story above it", target


def _title_line(layout: Layout, spot: Spot, above: Story | None) -> int | None:
    """The unlinked line that titles a button, looking no further up than the story before."""
    floor = above.spot.line if above else -1
    if spot.line > floor and spot.before and len(_bold_lead(layout, spot.line)) > 10:
        return spot.line
    first = max(floor + 1, spot.line - (_FURTHEST_HEADING if spot.pointer else _FURTHEST_FROM_OTHERS))
    box = _box_top(layout, spot.line, first)
    heading = next(
        (index for index in range(spot.line - 1, first - 1, -1) if _can_title(layout, index)), None
    )
    linked = above.line if above and above.line == floor else None
    if heading is None:
        return _opens_block(layout, spot, first) if linked is None or spot.bare else None
    if (
        not layout.plain
        and heading < box - 1
        and box < spot.line - 1
        and (inner := _opens_block(layout, spot, box))
    ):
        return inner  # the heading is outside the link's box
    if linked is not None and _is_subtitle(layout, heading, linked):
        return None
    if layout.plain:  # a paragraph with a first line of its own makes the heading a section's
        inner = _opens_block(layout, spot, heading + 1)
        return inner if inner and layout.joint(inner) < layout.joint(inner + 1) else heading
    upper = heading - 1
    heavier = (
        upper >= first and _can_title(layout, upper) and layout.headings[upper] > layout.headings[heading]
    )
    if heavier and Words(layout.lines[upper].text).count > 3 and not layout.leans_forward(heading):
        return upper  # the nearer one is its subtitle
    return heading


def _can_title(layout: Layout, index: int) -> bool:
    text, runs, _ = layout.lines[index]
    if not layout.headings[index] or text in layout.rubrics:
        return False
    return not any(run.anchor for run in runs) and not is_pointer(Words(text))


def _is_subtitle(layout: Layout, heading: int, headline: int) -> bool:
    lighter = layout.headings[heading] < layout.headings[headline]
    return lighter and heading - headline <= 2 and layout.joint(heading) >= layout.joint(headline)


def _box_top(layout: Layout, line: int, first: int) -> int:
    """The first line of the box or paragraph that holds the line above `line`."""
    top = line - 1
    inside = max(layout.joint(line), 2 if layout.plain else 0)
    while top > first and layout.joint(top) >= inside:
        top -= 1
    return top


def _opens_block(layout: Layout, spot: Spot, first: int) -> int | None:
    """Where nothing is set in bold, the title is the short line that opens the link's paragraph or box."""
    if not spot.pointer or first >= spot.line or (spot.bare and spot.shape is Shape.INLINE):
        return None
    top = _box_top(layout, spot.line, first)
    options = [top, spot.line - 1]
    if layout.plain and layout.joint(spot.line + 1) == layout.joint(spot.line) == 2:
        options.reverse()  # the address stands between the title and the blurb
    if layout.plain and top > first:
        options.append(top - 1)  # a blank line may also part the title from its blurb
    for index in options:
        text = layout.lines[index].text
        sentence = text.endswith((".", "。", ",", "、")) and not text.endswith("..")
        if len(text) <= _LONGEST_TITLE and not sentence and "://" not in text and not is_pointer(Words(text)):
            return index
    return None


def _bold_lead(layout: Layout, index: int) -> str:
    run = layout.lines[index].runs[0]
    return run.text if layout.stands_out(run.look) and not run.anchor and not layout.headings[index] else ""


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
