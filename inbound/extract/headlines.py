"""Stories whose headline is a link."""

import re
from collections import Counter

from inbound.extract.chrome_urls import has_slug
from inbound.extract.layout import Layout, weight
from inbound.extract.satellites import (
    mark_quoted_posts,
    mark_repeated_labels,
    without_buttons,
    without_satellites,
)
from inbound.extract.spots import Spot
from inbound.extract.story import Story, story_at

_TIMESTAMP = re.compile(r"\d:\d\d\b.*\b20\d\d|\b20\d\d\b.*\d:\d\d")
_SHORT_MAIL = 600
_PROSE_PER_HEADLINE = 1_000  # more text than this for each headline makes the mail an essay
_SIBLING_DISTANCE = 6
_LONGEST_HEADLINE = 300


def find_headlines(layout: Layout, spots: list[Spot], subject: str | None) -> list[Story]:
    mark_repeated_labels(spots)
    mark_quoted_posts(layout, spots)
    candidates = _without_echoes([spot for spot in spots if _may_be_headline(spot, layout)])
    candidates = without_buttons(layout, without_satellites(layout, candidates))
    if not candidates:
        return []
    essay = layout.length > _PROSE_PER_HEADLINE * (len(candidates) + 1)
    essay = essay or (
        len(candidates) <= 3 and any(_is_own_post(spot, subject, layout) for spot in candidates)
    )
    members = Counter([spot.style for spot in candidates])
    long_ones = {spot for spot in candidates if _is_long(spot)}
    titled = Counter([spot.style for spot in long_ones])
    stories = []
    for number, spot in enumerate(candidates):
        long = spot in long_ones
        near = candidates[max(number - 1, 0) : number + 2]
        if layout.is_large(spot.look) and (spot.look.heading or members[spot.style] > 1 or long or not essay):
            reason = "a headline that stands out"
        elif _is_in_series(spot, near, members[spot.style], titled[spot.style], layout):
            reason = "one of a series of headlines"
        elif layout.length < _SHORT_MAIL or (long and not essay and spot.look.size >= layout.body_size - 2):
            reason = "a link on a line of its own"
        else:
            continue
        stories.append(story_at(spot, "article", reason, _whole_title(spot, layout)))
    return stories


def _is_own_post(spot: Spot, subject: str | None, layout: Layout) -> bool:
    return spot.look.size >= layout.body_size * 1.5 and spot.text in (subject or "")


def _is_long(spot: Spot) -> bool:
    """Long enough to be a title on its own merit."""
    return spot.words.count > 3 or len(spot.text) > 25 or (spot.target is not None and has_slug(spot.target))


def _without_echoes(candidates: list[Spot]) -> list[Spot]:
    """A table of contents repeats each headline, behind another tracker."""
    heaviest: dict[str, Spot] = {}
    for spot in candidates:
        if spot.words.count > 2 and spot.target and spot.target.opaque:
            rival = heaviest.setdefault(spot.words.text, spot)
            if rival is not spot:
                echo, heaviest[spot.words.text] = sorted((spot, rival), key=lambda each: weight(each.look))
                echo.dropped = "repeats a headline"
    return [spot for spot in candidates if not spot.dropped]


def _may_be_headline(spot: Spot, layout: Layout) -> bool:
    if spot.shape == "picture" or (len(spot.text) > _LONGEST_HEADLINE and not spot.look.heading):
        return False
    if ":" in spot.text and _TIMESTAMP.search(spot.text) and len(spot.text) < 40:  # of an embedded post
        return False
    if spot.shape == "inline":  # a part of a heading may carry the link for all of it
        return (
            bool(layout.headings[spot.line]) and spot.look.heading and not (spot.neighbours or spot.pointer)
        )
    if spot.pointer:  # "Read the fine print first" may be a title
        return spot.words.count > 3 and not spot.bare and spot.look.heading
    return True


def _is_in_series(spot: Spot, near: list[Spot], members: int, titled: int, layout: Layout) -> bool:
    has_sibling = any(
        other.style == spot.style
        and other.text != spot.text
        and abs(other.line - spot.line) <= _SIBLING_DISTANCE
        for other in near
    )
    if _is_long(spot):
        return has_sibling or (titled > 3 and layout.stands_out(spot.look))
    described = spot.shape == "leading" and len(spot.after) > 25
    return has_sibling and (
        titled * 3 >= members > 2 or described or (members > 2 and layout.stands_out(spot.look))
    )


def _whole_title(spot: Spot, layout: Layout) -> str:
    if spot.shape == "inline":
        return layout.lines[spot.line].text
    title = spot.text
    if layout.stands_out(spot.look):  # a headline may be broken over lines
        for line in layout.lines[spot.line + 1 : min(spot.anchor.last, spot.line + 2) + 1]:
            if line.runs[0].look != spot.look or line.shared_depth <= layout.shared_depth(spot.line):
                break
            title += " " + line.text
    return title
