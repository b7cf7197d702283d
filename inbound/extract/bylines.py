"""Finds who wrote each story, above or below its title, with or without "By"."""

import re
from collections import Counter
from dataclasses import dataclass

from inbound.extract.layout import Layout
from inbound.extract.phrases import Words
from inbound.extract.spots import is_pointer
from inbound.extract.story import Story
from inbound.extract.words_chrome import LABELS, PROMPTS
from inbound.extract.words_story import BY, NAME_PARTICLES, NOT_NAMES, PAID

_BY = re.compile(rf"[\W_]{{0,4}}(?:{BY})(?:(?<=\W)|:? ) ?", re.I)
# What follows a name: a publication, a date, a reading time.
_NAME_END = re.compile(r" (?:in|on|at|for|from|via|[-–—/]) |[|·•∙(（｜]|(?:^| )\d|\. (?<=[a-z]{4}\. )|[:;]")
_LONGEST_LINE = 200
_LONGEST_NAME = 80
_LINES_BELOW = 4


@dataclass(frozen=True, slots=True)
class Byline:
    name: str
    line: int
    slot: tuple[object, ...]  # its side of the title and its look: a newsletter keeps these for every story
    stated: bool  # it says "By"
    linked: bool
    likely: bool  # it reads as a name


def find_bylines(layout: Layout, stories: list[Story]) -> dict[Story, Byline]:
    options = {story: _options(layout, story) for story in stories if story.card}
    seen = Counter(slot for bylines in options.values() for slot in {byline.slot for byline in bylines})
    likely = Counter(slot for bylines in options.values() for slot in {b.slot for b in bylines if b.likely})
    enough = min(2, len(options))
    slots = {
        slot for slot, count in likely.items() if count >= max(enough, seen[slot] * 0.5, len(options) * 0.3)
    }
    chosen = {}
    for story, bylines in options.items():
        credible = [b for b in bylines if b.slot in slots or (b.likely and (b.stated or b.linked))]
        if credible:
            chosen[story] = max(credible, key=lambda b: (likely[b.slot], b.stated, b.linked, b.likely))
    return chosen


def _options(layout: Layout, story: Story) -> list[Byline]:
    found = []
    if story.line == story.spot.line and (by := _BY.match(story.spot.after)):
        name = _name_in(story.spot.after[by.end() :])
        if _reads_as_name(name, 1):
            found.append(Byline(name, story.line, ("beside",), True, False, True))
    for index in range(story.card.start, min(story.card.stop, story.line + 1 + _LINES_BELOW)):
        if index != story.line and (byline := _on_line(layout, story, index)):
            found.append(byline)
    return found


def _on_line(layout: Layout, story: Story, index: int) -> Byline | None:
    text, runs, _ = layout.lines[index]
    if len(text) > _LONGEST_LINE or (index == story.spot.line and story.spot.pointer):
        return None
    first = runs[0]
    by = _BY.match(text)
    linked = first.anchor is not None and first.anchor.href != story.spot.anchor.href
    above = index < story.line
    if not by and (layout.is_large(first.look) or (above and not linked and not _credits(text))):
        return None
    if by:
        text = text[by.end() :]
    elif len(runs) > 1 and first.text.count(" ") and not runs[1].text.lstrip().startswith((",", "&", "and ")):
        if not (linked or first.look != runs[1].look):
            return None
        text = first.text
    name = _name_in(text)
    if not name or (not by and (text[-1] in "?!…" or len(name.split()) > 9)):
        return None
    likely = _reads_as_name(name, 1 if by else 2)
    if not likely and (by or len(name.split()) > 5 or not name[0].isalpha() or name[-1] == "."):
        return None
    words = Words(name)
    if not by and (
        is_pointer(words)
        or PAID.is_all_of(words)
        or PROMPTS.opens(words)
        or (linked and LABELS.is_all_of(words))
    ):
        return None
    slot = (above, first.look.size, first.look.bold, first.look.colour, linked, bool(by))
    return Byline(name, index, slot, bool(by), linked, likely)


def _credits(text: str) -> bool:
    """Above a title, plain capitalised words are a section's name unless they say where the author writes."""
    return " in " in text


def _name_in(text: str) -> str:
    text = " ".join(text.split()).lstrip("—–- ")
    end = _NAME_END.search(text)
    parts = (text[: end.start()] if end else text).split(", ")
    # After a comma comes another author, or the first one's job.
    count = 1
    while count < len(parts) and _reads_as_name(parts[count].removeprefix("and "), 2):
        count += 1
    name = ", ".join(parts[:count]).strip(" ,…")
    return name if len(name) <= _LONGEST_NAME else ""


def _reads_as_name(name: str, fewest: int) -> bool:
    parts = name.split()
    if not parts or "/" in name or parts[0] in NAME_PARTICLES:
        return False
    words = Words(name)
    if words.unspaced:
        return fewest == 1 and len(name) <= 12
    most = 4 + 3 * (name.count(",") + name.count(" and ") + name.count(" & "))
    capitalised = all(part.lstrip("“\"'(")[:1].isupper() or part in NAME_PARTICLES for part in parts)
    return fewest <= len(parts) <= most and capitalised and not NOT_NAMES.occurs_in(words)
