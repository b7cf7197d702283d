"""Finds the unlinked line that titles a button or a bare address."""

from inbound.extract.cards import TITLE_FIELD
from inbound.extract.layout import Layout
from inbound.extract.spots import Spot, is_pointer
from inbound.extract.story import Story
from inbound.mail.body.document import Line
from inbound.mail.body.plain_text import IN_PARAGRAPH
from inbound.text.phrases import Words

LONGEST_TITLE = 160
SHORTEST_BLURB = 50
FAR = 16  # how many lines above a "read more" its title may be
NEAR = 6  # and above a button whose words we do not know


def title_line(layout: Layout, spot: Spot, above: Story | None) -> int | None:
    """Looks no further up than the story before."""
    floor = above.spot.line if above else -1
    if spot.line > floor and spot.before and len(bold_lead(layout, spot.line)) > 10:
        return spot.line
    linked = above is not None and above.line == floor
    first = max(floor + 1, spot.line - (FAR if spot.pointer else NEAR))
    for index in reversed(range(first, spot.line)):
        if layout.plain and TITLE_FIELD.match(layout.lines[index].text):
            return index
        if _can_title(layout, index):
            if linked and _is_subtitle(layout, index, floor):
                return None
            return _best_near(layout, spot, index, first)
    return None if linked and not spot.bare else _opening_line(layout, spot, first)


def bold_lead(layout: Layout, index: int) -> str:
    run = layout.lines[index].runs[0]
    return run.text if layout.stands_out(run.look) and not run.anchor and not layout.headings[index] else ""


def _can_title(layout: Layout, index: int) -> bool:
    line = layout.lines[index]
    if not layout.headings[index] or line.text in layout.rubrics:
        return False
    return not any(run.anchor for run in line.runs) and not is_pointer(Words(line.text))


def _is_subtitle(layout: Layout, heading: int, headline: int) -> bool:
    lighter = layout.headings[heading] < layout.headings[headline]
    return (
        lighter and heading - headline <= 2 and layout.shared_depth(heading) >= layout.shared_depth(headline)
    )


def _best_near(layout: Layout, spot: Spot, heading: int, first: int) -> int:
    """The nearest heading may name a section around the link's own box, or be a subtitle."""
    inner = _opening_line(layout, spot, heading + 1)
    if layout.plain:
        return inner if inner and layout.leans_forward(inner) else heading
    if inner and heading + 1 < inner < spot.line - 1:
        return inner
    if not _has_blurb(layout, heading, spot.line + 1):  # a name, a date or a price in bold, after the blurb
        for upper in reversed(range(first, heading)):
            if layout.headings[upper] > layout.headings[heading] and _can_title(layout, upper):
                boxed = layout.boundary(upper - 1, spot.line) == upper or layout.shared_depth(
                    heading
                ) >= layout.shared_depth(upper)
                return upper if boxed and _has_blurb(layout, upper, heading) else heading
    upper = heading - 1
    if upper < first or not _can_title(layout, upper) or layout.leans_forward(heading):
        return heading
    heavier = layout.headings[upper] > layout.headings[heading]
    return upper if heavier and Words(layout.lines[upper].text).count > 3 else heading


def _has_blurb(layout: Layout, heading: int, stop: int) -> bool:
    return any(len(line.text) >= SHORTEST_BLURB for line in layout.lines[heading + 1 : stop])


def _opening_line(layout: Layout, spot: Spot, first: int) -> int | None:
    """Where nothing is set in bold, the title is the short line that opens the link's paragraph or box."""
    if not spot.pointer or first >= spot.line or (spot.bare and spot.shape == "inline"):
        return None
    top = spot.line - 1
    inside = IN_PARAGRAPH if layout.plain else layout.shared_depth(spot.line)
    while top > first and layout.shared_depth(top) >= inside:
        top -= 1
    options = [top, spot.line - 1]
    if layout.plain and layout.shared_depth(spot.line + 1) == layout.shared_depth(spot.line) == IN_PARAGRAPH:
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
