"""What a publication's earlier issues, and the reader's corrections to them, say about a new one. Pure."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Protocol
from zlib import crc32

from inbound.extract.anchors.layout import Layout
from inbound.extract.model import Kind
from inbound.extract.roles import Story
from inbound.mail.model import Mail

ISSUES_COMPARED = 3
_LONGEST_SECTION_NAME = 40  # characters
_MAIN_SERIES, _MAIN_SHARE = 3, 0.7  # articles, and their share of all
_DIGITS = re.compile(r"\d+")


class Found(Protocol):
    """A link as extraction gave it."""

    @property
    def kind(self) -> Kind: ...
    @property
    def title(self) -> str | None: ...
    @property
    def summary(self) -> str | None: ...
    @property
    def site(self) -> str | None: ...
    @property
    def place(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Known:
    earlier_issues: Sequence[Set[int]]  # the wordings of each
    corrections: Mapping[str, Kind]  # by place


def learned_kinds(links: Sequence[Found], known: Known) -> list[Kind]:
    """The reader's correction, else a mention for an article that recurs in every issue."""
    recurring = [_recurs(link, known.earlier_issues) for link in links]
    if sum(recurring) == sum(link.kind == "article" for link in links):
        recurring = [False] * len(links)  # the same issue, sent again
    return [
        known.corrections.get(link.place) or ("mention" if recurs else link.kind)
        for link, recurs in zip(links, recurring, strict=True)
    ]


def wording(link: Found) -> int:
    """Equal for the same title and blurb, whatever the address. Numbers in a blurb are dates and counts."""
    return crc32(f"{link.title}\n".encode() + (link.summary or "").encode().translate(None, b"0123456789"))


def _recurs(link: Found, issues: Sequence[Set[int]]) -> bool:
    # A story may run twice. Behind a tracker, its second link would only be a duplicate.
    if link.kind != "article" or not link.title or len(issues) < (2 if link.site else 1):
        return False
    words = wording(link)
    return all(words in issue for issue in issues)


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
    series: defaultdict[tuple[object, ...], list[Story]] = defaultdict(list)
    for story in stories:
        look, section = story.anchor.look, sections[bisect_right(headings, story.line)]
        series[
            story.kind, story.form, *story.anchor.style, look.listed, look.colour, look.background, section
        ].append(story)
    main = max(_MAIN_SERIES, _MAIN_SHARE * sum(story.kind == "article" for story in stories))
    places: dict[Story, str] = {}
    for key, members in series.items():
        signature = f"{crc32(ascii(key).encode()):08x}"
        places |= dict.fromkeys(members, signature)
        # One correction must not empty every later issue, so in the main series each position is a place.
        if members[0].kind == "article" and len(members) >= main:
            places |= {story: f"{signature}/{number}" for number, story in enumerate(members)}
            places[members[-1]] = f"{signature}/last"
    return places
