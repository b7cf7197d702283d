"""Finds who wrote each story, above or below its title, with or without "By"."""

import re
from collections import Counter
from typing import NamedTuple

from inbound.extract.layout import Layout
from inbound.extract.names import name_in, reads_as_name
from inbound.extract.phrases import Words
from inbound.extract.spots import is_pointer
from inbound.extract.story import Story
from inbound.extract.words_chrome import LABELS
from inbound.extract.words_story import BY, PAID

_BY = re.compile(rf"[\W_]{{0,4}}(?:{BY})(?:(?<=\W)|:? ) ?", re.I)
_BY_AFTER_DATE = re.compile(r"(?:\d|[|·•]) [Bb]y (?=[A-Z])")
_SOURCE = re.compile(r"[.!?…\"”] \(([^()]{3,60})\)$")
_LONGEST_LINE = 160
_LINES_BELOW = 4


class Byline(NamedTuple):
    name: str
    line: int | None  # None where it shares a line with the title or the blurb
    slot: tuple[object, ...]  # its side of the title and its look: a newsletter keeps these for every story
    likely: bool  # it reads as a name
    evidence: int  # 2 if it says "By", 1 if it is linked or in small print


def find_bylines(layout: Layout, stories: list[Story]) -> dict[Story, Byline]:
    """A name counts on its own evidence, or because other stories have a name in the same slot."""
    options = {story: _options(layout, story) for story in stories}
    everyone = [byline for bylines in options.values() for byline in bylines]
    # One capitalised word may be a name or a rubric, and counts neither way.
    seen = Counter([b.slot for b in everyone if " " in b.name or not b.name[0].isupper()])
    likely = Counter([byline.slot for byline in everyone if byline.likely])
    enough = max(2, len(stories) * 0.15)
    slots = {slot for slot, count in likely.items() if count >= max(enough, seen[slot] * 0.4)}
    chosen = {}
    for story, bylines in options.items():
        sole = len(stories) <= 2
        credible = [
            b
            for b in bylines
            if b.slot in slots or (b.likely and (b.evidence or (sole and b.line == story.line + 1)))
        ]
        if credible:
            chosen[story] = max(credible, key=lambda b: (likely[b.slot], b.evidence, b.likely))
    return chosen


def _options(layout: Layout, story: Story) -> list[Byline]:
    found = [_beside_title(story)] if story.spot.after and story.line == story.spot.line else []
    for index in range(story.card.start, story.card.stop):
        text = layout.lines[index].text
        if index == story.line or (index == story.spot.line and story.spot.pointer):
            continue
        if len(text) <= _LONGEST_LINE:
            found.append(_on_line(layout, story, index))
        if (
            text[-1] == ")"
            and (source := _SOURCE.search(text[-70:]))
            and reads_as_name(source[1].replace("/", " "), 1)
        ):
            found.append(Byline(source[1], None, ("after the blurb",), True, 0))
    return [byline for byline in found if byline]


def _beside_title(story: Story) -> Byline | None:
    by = _BY.match(story.spot.after + " ")
    if by is None:
        return None
    name = name_in(story.spot.after[by.end() :] or story.spot.next_link)
    return Byline(name, None, ("beside the title",), True, 2) if reads_as_name(name, 1) else None


def _on_line(layout: Layout, story: Story, index: int) -> Byline | None:
    text, runs, _ = layout.lines[index]
    first, above = runs[0], index < story.line
    small = first.look.size <= layout.body_size - 2
    slot = (above, first.look.size, first.look.bold, first.look.colour, first.anchor is None)
    if by := _BY.match(text) or _BY_AFTER_DATE.search(text):
        name = name_in(text[by.end() :])
        return Byline(name, index, (*slot, "by"), True, 2) if reads_as_name(name, 1) else None

    linked = first.anchor is not None and first.anchor.href != story.spot.anchor.href
    if layout.is_large(first.look) or (index - story.line > _LINES_BELOW and not small):
        return None
    # Above a title, plain capitalised words are a section's name, unless they say where the author writes.
    if above and not (linked or " in " in text):
        return None
    if len(runs) > 1 and not runs[1].text.lstrip().startswith((",", "&", "and ")):
        rest = len(text) - len(first.text)
        if (linked and rest > 90) or (not linked and first.look.bold and not small and rest > 30):
            return None  # a sentence that opens with a link or in bold
        if linked or first.look != runs[1].look:
            text = first.text
    name = name_in(text, whole=linked)
    if linked and (first.look.background != story.spot.look.background or is_pointer(Words(name))):
        return None  # a button
    if not linked and (
        not (text[0].isalpha() or text[0] in "—–")
        or (_is_sentence(text) and not text[len(name) :].lstrip("…").startswith(" - "))
    ):
        return None
    likely = reads_as_name(name, 2)
    if not likely and not _could_be_name(name, linked):
        return None
    return Byline(name, index, slot, likely, int(linked or (small and not above and index - story.line <= 2)))


def _is_sentence(text: str) -> bool:
    return text[-1] in "?!…:。" or (text[-1] in ".)" and len(text) > 60)


def _could_be_name(name: str, linked: bool) -> bool:
    """People also go by one word, a handle or lower case, but not by a sentence or a button's label."""
    if not name or name.count(" ") > (8 if linked else 4) or (name[-1] == "." and not linked):
        return False
    words = Words(name)
    return not (is_pointer(words) or (linked and LABELS.is_all_of(words)) or PAID.occurs_in(words))
