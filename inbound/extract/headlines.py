"""Tells the links that are headlines from the kickers, subtitles and buttons around them."""

import re
from collections import Counter

from inbound.extract.chrome_urls import has_slug
from inbound.extract.layout import Layout, weight
from inbound.extract.spots import Shape, Spot
from inbound.extract.story import Story, story_at

_SHORT_MAIL = 600
_PROSE_PER_HEADLINE = 1_000  # more text than this for each headline makes the mail an essay
_SIBLING_DISTANCE = 6
_LONGEST_HEADLINE = 300
_HANDLE = re.compile(r"@\w{2}")


def find_headlines(layout: Layout, spots: list[Spot]) -> list[Story]:
    _mark_repeated_labels(spots)
    candidates = [spot for spot in spots if _may_be_headline(spot, layout)]
    candidates = _without_satellites(layout, candidates)
    essay = layout.length > _PROSE_PER_HEADLINE * (len(candidates) + 1)
    members = Counter(spot.style for spot in candidates)
    titled = Counter(spot.style for spot in candidates if spot.words.count > 3)
    stories = []
    for number, spot in enumerate(candidates):
        long = spot.words.count > 3 or (spot.target is not None and has_slug(spot.target))
        near = candidates[max(number - 1, 0) : number + 2]
        if _is_button(spot, layout):
            continue
        if layout.is_large(spot.look) and (long or spot.look.heading or members[spot.style] > 1 or not essay):
            reason = "a headline that stands out"
        elif _is_in_series(spot, near, members[spot.style], titled[spot.style], layout):
            reason = "one of a series of headlines"
        elif layout.length < _SHORT_MAIL or (long and not essay and spot.look.size >= layout.body_size - 2):
            reason = "a link on a line of its own"
        else:
            continue
        stories.append(story_at(spot, "article", reason, _whole_title(spot, layout)))
    return stories


def _mark_repeated_labels(spots: list[Spot]) -> None:
    """The same few words on links to different pages name none of them, in any language."""
    short = [spot for spot in spots if spot.shape is not Shape.PICTURE and spot.words.count <= 4]
    uses = Counter(text for text, _ in {(spot.words.text, spot.anchor.href) for spot in short})
    for spot in short:
        if uses[spot.words.text] > 2 and not spot.look.heading:
            spot.pointer = True


def _may_be_headline(spot: Spot, layout: Layout) -> bool:
    if spot.shape is Shape.PICTURE or len(spot.text) > _LONGEST_HEADLINE:
        return False
    if spot.shape is Shape.INLINE:  # a part of a heading may carry the link for all of it
        return (
            bool(layout.headings[spot.line]) and spot.look.heading and not (spot.neighbours or spot.pointer)
        )
    if spot.pointer:  # "Read the fine print first" may be a title
        return spot.words.count > 3 and not spot.bare and spot.look.heading
    quotes_a_post = spot.anchor.last > spot.anchor.first + 1 and _HANDLE.search(spot.anchor.text, 0, 80)
    return not quotes_a_post


def _without_satellites(layout: Layout, candidates: list[Spot]) -> list[Spot]:
    """Behind trackers, a linked kicker, subtitle or blurb is known only by its place beside a heavier link."""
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
    if opens_list and following and layout.joint(following.line) >= layout.joint(spot.line) - 1:
        return False
    if layout.boundary(above.line, spot.line) > above.line and layout.joint(spot.line) < layout.joint(
        above.line
    ):
        return False
    same_tracker = (
        spot.target and above.target and spot.target.opaque and spot.target.host == above.target.host
    )
    adjacent = spot.line - above.line == 1 or not layout.stands_out(spot.look)
    return (
        bool(same_tracker) and adjacent and spot.shape is Shape.ALONE and not layout.leans_forward(spot.line)
    )


def _is_kicker(spot: Spot, below: Spot, layout: Layout) -> bool:
    if not 0 < below.line - spot.line <= 2 or weight(below.look) < weight(spot.look) + 1.5:
        return False
    if spot.target and has_slug(spot.target):
        return False
    short = spot.words.count <= 4
    return (short or spot.look.size < layout.body_size) and layout.joint(
        spot.line + 1
    ) + short > layout.joint(spot.line)


def _is_button(spot: Spot, layout: Layout) -> bool:
    """A few words on a fill of their own."""
    if spot.look.heading or spot.shape is not Shape.ALONE or spot.words.count > 8 or not spot.line:
        return False
    around = layout.lines[spot.line - 1 : spot.line + 2 : 2]
    return bool(spot.look.background) and all(
        line.runs[-1].look.background != spot.look.background for line in around
    )


def _is_in_series(spot: Spot, near: list[Spot], members: int, titled: int, layout: Layout) -> bool:
    has_sibling = any(
        other.style == spot.style
        and other.text != spot.text
        and abs(other.line - spot.line) <= _SIBLING_DISTANCE
        for other in near
    )
    if spot.words.count > 3:
        return has_sibling or (titled > 3 and layout.stands_out(spot.look))
    described = spot.shape is Shape.LEADING and len(spot.after) > 25
    return has_sibling and (
        titled * 3 >= members > 2 or described or (members > 2 and layout.stands_out(spot.look))
    )


def _whole_title(spot: Spot, layout: Layout) -> str:
    if spot.shape is Shape.INLINE:
        return layout.lines[spot.line].text
    title = spot.text
    if layout.stands_out(spot.look):  # a headline may be broken over lines
        for line in layout.lines[spot.line + 1 : min(spot.anchor.last, spot.line + 2) + 1]:
            if line.runs[0].look is not spot.look or line.joint <= layout.joint(spot.line):
                break
            title += " " + line.text
    return title
