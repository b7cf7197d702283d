"""Links that stand apart and still are no headline: kickers, subtitles, buttons and embeds."""

import re
from collections import Counter

from inbound.extract.chrome_urls import has_slug
from inbound.extract.layout import Layout, weight
from inbound.extract.spots import Spot

_HANDLE = re.compile(r"@\w{2,30}$")
_LONGEST_BUTTON = 10


def mark_repeated_labels(spots: list[Spot]) -> None:
    """The same few words on links to different pages name none of them, in any language."""
    short = [spot for spot in spots if spot.shape != "picture" and spot.words.count <= 4]
    uses = Counter(text for text, _ in {(spot.words.text, spot.anchor.href) for spot in short})
    for spot in short:
        if uses[spot.words.text] > 2 and not spot.look.heading:
            spot.pointer = True


def mark_quoted_posts(layout: Layout, spots: list[Spot]) -> None:
    """An embedded social post opens with a linked line that ends in its writer's handle. It is a citation."""
    openings = ((spot, layout.lines[spot.anchor.first].text) for spot in spots if "@" in spot.anchor.text)
    quoted = {
        spot.anchor.href
        for spot, line in openings
        if len(line) < 80 and _HANDLE.search(line) and not spot.look.heading
    }
    for spot in spots if quoted else ():
        if spot.anchor.href in quoted and spot.shape != "picture":
            spot.shape, spot.pointer = "inline", False


def without_satellites(layout: Layout, candidates: list[Spot]) -> list[Spot]:
    """Behind trackers, a linked kicker, subtitle or blurb is known only by its place."""
    kept: list[Spot] = []
    for number, spot in enumerate(candidates):
        following = candidates[number + 1] if number + 1 < len(candidates) else None
        previous = candidates[number - 1] if number else None
        if (
            previous
            and previous.style == spot.style
            and spot.line - previous.line <= 1
            and kept[-1:] == [previous]
        ):
            kept.append(spot)
        elif kept and _is_subtitle(spot, kept[-1], following, layout):
            spot.dropped = "a part of the story above it"
        elif following and _is_kicker(spot, following, layout):
            spot.dropped = "a label on the story below it"
        else:
            kept.append(spot)
    return kept


def _is_subtitle(spot: Spot, above: Spot, following: Spot | None, layout: Layout) -> bool:
    if not 0 < spot.line - above.line <= 3 or weight(spot.look) >= weight(above.look):
        return False
    if spot.target and above.target and spot.target.url_hash == above.target.url_hash:
        return True
    opens_list = following and following.style == spot.style and following.line - spot.line <= 2
    if opens_list and following and layout.shared_depth(following.line) >= layout.shared_depth(spot.line) - 1:
        return False
    if layout.shared_depth(spot.line) < layout.shared_depth(above.line) - 1:
        return False
    same_tracker = (
        spot.target and above.target and spot.target.opaque and spot.target.host == above.target.host
    )
    adjacent = spot.line - above.line == 1 or not layout.stands_out(spot.look)
    return bool(same_tracker) and adjacent and spot.shape == "alone" and not layout.leans_forward(spot.line)


def _is_kicker(spot: Spot, below: Spot, layout: Layout) -> bool:
    if not 0 < below.line - spot.line <= 2 or weight(below.look) < weight(spot.look) + 1.5:
        return False
    if spot.target and has_slug(spot.target):
        return False
    short = spot.words.count <= 4
    if layout.leans_forward(spot.line):
        return short or spot.look.size < layout.body_size
    flat = layout.shared_depth(spot.line + 1) == layout.shared_depth(spot.line)
    return short and flat and not _closes_section(spot, layout)


def without_buttons(layout: Layout, candidates: list[Spot]) -> list[Spot]:
    """Links of one style play one part, so the majority decides for all of them."""
    votes: Counter[object] = Counter()
    for spot in candidates:
        alone = spot.shape == "alone" and not spot.look.heading
        button = alone and (_is_filled(spot, layout) or _closes_section(spot, layout))
        votes[spot.style, spot.look.colour] += 1 if button else -1
    return [spot for spot in candidates if votes[spot.style, spot.look.colour] <= 0]


def _is_filled(spot: Spot, layout: Layout) -> bool:
    """A few words on a fill of their own are a button."""
    if spot.words.count > 8 or not spot.line:
        return False
    around = layout.lines[spot.line - 1 : spot.line + 2 : 2]
    return bool(spot.look.background) and all(
        line.runs[-1].look.background != spot.look.background for line in around
    )


def _closes_section(spot: Spot, layout: Layout) -> bool:
    """So is the only link under a heavier heading, where it comes after the blurb and not before it."""
    if spot.words.count > _LONGEST_BUTTON or spot.line < 2:
        return False
    below = spot.line + 1
    runs_on = below < len(layout.lines) and layout.shared_depth(below) >= layout.shared_depth(spot.line)
    if (
        runs_on
        and layout.headings[below] <= weight(spot.look)
        and not layout.lines[below].runs[0].look.region
    ):
        return False
    for index in range(spot.line - 1, max(spot.line - 6, -1), -1):
        if any(run.anchor for run in layout.lines[index].runs[:1]):
            return False
        if layout.headings[index]:
            blurb = layout.lines[spot.line - 1].text
            return (
                layout.headings[index] > weight(spot.look)
                and index < spot.line - 1
                and len(blurb) >= 50
                and blurb[-1] != ":"
            )
    return False
