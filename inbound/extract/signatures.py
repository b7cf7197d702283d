"""Names the place of each story in its publication's template, so that a correction can hold for it."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import lru_cache
from math import isclose
from zlib import crc32

from inbound.extract.anchors.layout import Layout
from inbound.extract.roles import Story
from inbound.mail.body.document import Look
from inbound.mail.body.style import HEX_COLOUR
from inbound.mail.model import Mail
from inbound.text.terms import terms

_DIGITS = re.compile(r"\d+")  # dates and counts, which differ from issue to issue
_LONGEST_HEADING = 40  # characters
_MAIN_SERIES, _MAIN_SHARE = 3, 0.7  # articles, and their share of all
_UNNOTICED_SIZE, _UNNOTICED_SHADE = 0.09, 16  # a share of the size, and steps of red, green or blue


def mark_places(mail: Mail, layout: Layout, stories: list[Story]) -> None:
    """A signature of style and section, then the size and the two colours. Stored, so it must not change."""
    titles = {story.line for story in stories if story.form == "card"}
    names = {i: text for i in layout.heading_lines if len(text := layout.lines[i].text) <= _LONGEST_HEADING}
    headings = [index for index in names if index not in titles and names[index] not in (mail.subject or "")]
    sections = ["", *[names[index] for index in headings]]
    numbers = [bisect_right(headings, story.line) for story in stories]
    undated = {number: _name(sections[number]) for number in set(numbers)}
    series: defaultdict[tuple[tuple[object, ...], str], list[Story]] = defaultdict(list)
    for story, number in zip(stories, numbers, strict=True):
        style, measures = _described(story.anchor.look)
        series[(story.kind, story.form, *style, undated[number]), measures].append(story)
    main = max(_MAIN_SERIES, _MAIN_SHARE * sum(story.kind == "article" for story in stories))
    for (key, measures), members in series.items():
        signature = f"{crc32(ascii(key).encode()):08x}"
        # One correction must not empty every later issue, so in the main series each position is a place.
        is_main = members[0].kind == "article" and len(members) >= main
        for number, story in enumerate(members):
            position = "last" if story is members[-1] else number
            story.place = f"{signature}/{position} {measures}" if is_main else f"{signature} {measures}"


def is_same_place(one: str, other: str) -> bool:
    """Sizes and colours are compared, not rounded: the least difference can cross a rounding's edge."""
    if one.partition(" ")[0] != other.partition(" ")[0] or " " not in one or " " not in other:
        return False
    (size, shades), (other_size, other_shades) = _measures(one), _measures(other)
    return isclose(size, other_size, rel_tol=_UNNOTICED_SIZE) and all(
        abs(a - b) <= _UNNOTICED_SHADE for a, b in zip(shades, other_shades, strict=True)
    )


@lru_cache(maxsize=1024)
def _described(look: Look) -> tuple[tuple[object, ...], str]:
    """What must be equal in two places, and what need only be close."""
    colours = (look.colour, look.background)
    named = ["" if HEX_COLOUR.fullmatch(colour) else colour for colour in colours]
    shades = [colour[1:] if HEX_COLOUR.fullmatch(colour) else "000000" for colour in colours]
    return (look.bold, look.listed, *named), f"{look.size:.1f} {''.join(shades)}"


def _measures(place: str) -> tuple[float, bytes]:
    _, size, shades = place.split()
    return float(size), bytes.fromhex(shades)


def _name(heading: str) -> str:
    undated = _DIGITS.sub("", heading)
    return " ".join(terms(undated)) or undated
