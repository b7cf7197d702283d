"""Names the place of each story in its publication's template, so that a correction can hold for it."""

import re
from bisect import bisect_right
from collections import defaultdict
from zlib import crc32

from inbound.extract.anchors.layout import Layout
from inbound.extract.roles import Story
from inbound.mail.model import Mail

DIGITS = re.compile(r"\d+")  # dates and counts, which differ from issue to issue
_LONGEST_HEADING = 40  # characters
_MAIN_SERIES, _MAIN_SHARE = 3, 0.7  # articles, and their share of all


def mark_places(mail: Mail, layout: Layout, stories: list[Story]) -> None:
    """A signature of each story's style and section. Stored, so its value must not change."""
    titles = {story.line for story in stories if story.form == "card"}
    names = {i: text for i in layout.heading_lines if len(text := layout.lines[i].text) <= _LONGEST_HEADING}
    headings = [index for index in names if index not in titles and names[index] not in (mail.subject or "")]
    sections = ["", *[names[index] for index in headings]]
    numbers = [bisect_right(headings, story.line) for story in stories]
    undated = {number: DIGITS.sub("", sections[number]) for number in set(numbers)}
    series: defaultdict[tuple[object, ...], list[Story]] = defaultdict(list)
    for story, number in zip(stories, numbers, strict=True):
        look, section = story.anchor.look, undated[number]
        style = (*story.anchor.style, look.listed, look.colour, look.background)
        series[story.kind, story.form, *style, section].append(story)
    main = max(_MAIN_SERIES, _MAIN_SHARE * sum(story.kind == "article" for story in stories))
    for key, members in series.items():
        signature = f"{crc32(ascii(key).encode()):08x}"
        # One correction must not empty every later issue, so in the main series each position is a place.
        is_main = members[0].kind == "article" and len(members) >= main
        for number, story in enumerate(members):
            position = "last" if story is members[-1] else number
            story.place = f"{signature}/{position}" if is_main else signature
