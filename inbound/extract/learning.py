"""What earlier issues of a publication, and the reader's corrections to them, say about a new one."""

import re
from bisect import bisect_right
from zlib import crc32

from inbound.extract.anchors.layout import Layout
from inbound.extract.roles import Story
from inbound.mail.model import Mail

_LONGEST_SECTION_NAME = 40  # characters
_DIGITS = re.compile(r"\d+")


def find_places(mail: Mail, layout: Layout, stories: list[Story]) -> dict[Story, str]:
    """A signature of each story's style and section, which the next issue's template will repeat."""
    titles = {story.line for story in stories if story.form == "card"}
    headings = [
        index
        for index in layout.heading_lines
        if index not in titles and len(layout.lines[index].text) <= _LONGEST_SECTION_NAME
        if layout.lines[index].text not in (mail.subject or "")
    ]
    sections = ["", *[_DIGITS.sub("", layout.lines[index].text) for index in headings]]
    signatures: dict[tuple[object, ...], str] = {}
    places = {}
    for story in stories:
        anchor = story.anchor
        section = sections[bisect_right(headings, story.line)]
        key = (story.kind, story.form, anchor.is_set_apart, anchor.look[:7], section)
        places[story] = signatures.get(key) or signatures.setdefault(key, f"{crc32(ascii(key).encode()):08x}")
    return places
