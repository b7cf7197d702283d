"""Every text on a card that may be its byline: above, beside or below the title, with or without "By"."""

import re
from dataclasses import dataclass

from inbound.extract.layout import Layout, weight
from inbound.extract.names import BYLINE_MARK, OPENING_MARK, name_among_details, name_in, reads_as_name
from inbound.extract.spots import Spot, is_pointer
from inbound.extract.story import Story
from inbound.extract.titles import SHORTEST_BLURB
from inbound.extract.words_chrome import LABELS
from inbound.extract.words_names import REPORTER, WORKS
from inbound.extract.words_story import PAID
from inbound.mail.body.document import Line
from inbound.text.phrases import Words

# After a date, a source or a section's name. Italian has "3 di notte".
_BY_LATER = re.compile(rf" (?:(?<=[\d|·•∙/–—] )|(?<=\d, )|(?<= ago )|(?<= read ))(?!di )(?i:{BYLINE_MARK})")
_REPORTER = re.compile(rf"(\w{{2,4}}(?: \w{{1,3}})??) ?(?:{REPORTER})(?!\w)")
_HANDLE = re.compile(r"(?:u/|@)?[\w.-]{2,30}")
# What closes a blurb: "… ended. (Ada Quill)", "… ended. By Ada Quill", "… ended. — Ada Quill".
_SIGNATURE = re.compile(
    rf"[.!?…\"”。] ?(?:\(([^()]{{3,60}})\)|(?:(?i:{BYLINE_MARK})|[–—] ?)([^.!?]{{3,60}})\.?)$"
)
_CREDIT = re.compile(r" (?:by|von) ((?:(?:[A-ZÀ-Þ][\w-]+|and|und) ?){2,6})")
_ASIDE = re.compile(r"[(（]([^()（）]{3,80})[)）]|[-–—|·•,] ?([^.!?:]{3,60})(?:$|[.:])")
_PROSE = re.compile(r"(?:[\w’',]+ ){1,2}(?:[a-z][a-z’',]* ){5}")
_LONGEST_LINE = 200
_LONGEST_DETAILS = 70
_LONGEST_BLURB = 600
_LARGEST = 16  # pixels; where cards have no blurb, a byline can be larger than most of the text
_LINES_BELOW = 4


@dataclass(slots=True)
class Byline:
    name: str
    line: int | None  # None where it shares a line with the title or the blurb
    slot: tuple[object, ...]  # its side of the title and its look: a newsletter keeps these for every story
    likely: bool  # it reads as a name
    evidence: int  # 2 with "By", 1 if linked or in small print, -1 where a rubric would stand


def beside_link(spot: Spot) -> Byline | None:
    """The name in "Title by Ada Quill", "Title (Ada Quill)" or "Title — Ada Quill"."""
    if by := OPENING_MARK.match(spot.after + " "):
        return _marked(spot.after[by.end() :] or spot.next_link, None, ("beside the title",))
    if aside := _ASIDE.match(spot.after if len(spot.after) > 1 else spot.after + spot.next_link):
        name = name_in(aside[1] or aside[2])
        if " and " not in name and " & " not in name:  # "(Ada Quill, Harbour Times)"
            name = name.partition(", ")[0]
        if reads_as_name(name, 2):
            return Byline(name, None, ("beside the title", spot.after[0]), True, 0)
    return None


def possible_bylines(layout: Layout, story: Story) -> list[Byline]:
    spot = story.spot
    found = [beside_link(spot)] if spot.after and story.line == spot.line else []
    for index in story.card:
        text = layout.lines[index].text
        if index == spot.line and spot.pointer and not (spot.before or spot.after):
            continue
        if len(text) <= _LONGEST_LINE and index != story.line and not _PROSE.match(text):
            found.append(_on_line(layout, story, index))
        if index >= story.line and len(text) >= SHORTEST_BLURB and text != story.title:
            found.append(_in_blurb(text))
    return [byline for byline in found if byline]


def _marked(text: str, line: int | None, slot: tuple[object, ...]) -> Byline | None:
    name = name_in(text)
    is_handle = line is not None and _HANDLE.fullmatch(name) and not text.endswith(".")
    return Byline(name, line, slot, True, 2) if is_handle or reads_as_name(name, 1) else None


def _in_blurb(text: str) -> Byline | None:
    if (" by " in text or " von " in text) and (credit := _CREDIT.search(text, 0, _LONGEST_BLURB)):
        name = credit[1].strip().removesuffix(" and").removesuffix(" und")
        possessive = text.startswith(("’", "'"), credit.end())
        if text[: credit.start()].lower().endswith(WORKS) and reads_as_name(name, 2) and not possessive:
            return Byline(name, None, ("in the blurb",), True, 1)
    last_word = text[text.rfind(" ") + 1 :]
    if last_word[0].islower() or not (signature := _SIGNATURE.search(text[-70:])):
        return None
    name = signature[1] or name_in(signature[2])
    if not reads_as_name(name.replace("/", " "), 1 if signature[1] else 2):
        return None
    return Byline(name, None, ("after the blurb",), True, 0)


def _on_line(layout: Layout, story: Story, index: int) -> Byline | None:
    line = layout.lines[index]
    text, first, above = line.text, line.runs[0], index < story.line
    look = first.look
    slot = (above, look.size, look.bold, look.colour, first.anchor is None)
    sentence = _is_sentence(text)
    if by := OPENING_MARK.match(text) or (not sentence and _BY_LATER.search(text, 0, _LONGEST_DETAILS)):
        return _marked(text[by.end() :], index, (*slot, "by"))
    if not text.isascii() and len(text) < 40 and (reporter := _REPORTER.match(text)):
        return Byline(reporter[1], index, slot, True, 2)

    small = look.size <= layout.body_size - 2
    linked = first.anchor is not None and first.anchor.href != story.spot.anchor.href
    if index - story.line > _LINES_BELOW and not small:
        return None
    if layout.is_large(look) and (look.size > _LARGEST or weight(look) >= layout.headings[story.line]):
        return None
    # Above a title, plain capitalised words tend to name a section, unless they say where or when.
    rubric = above and not (linked or " in " in text or "·" in text)
    if rubric and (index < story.line - 1 or len(text) > 30):
        return None
    name = _opening_name(line, linked, small)
    if name and linked and (look.background != story.spot.look.background or is_pointer(Words(name))):
        return None  # a button
    likely = reads_as_name(name, 2)
    if not (likely or linked or sentence or rubric) and (detail := name_among_details(text)):
        return Byline(detail, index, (*slot, "detail"), True, 0)
    if not likely and not _could_be_name(name, linked):
        return None
    if rubric:
        return Byline(name, index, (*slot, "rubric"), likely, -1)
    return Byline(name, index, slot, likely, int(linked or (small and not above and index - story.line <= 2)))


def _opening_name(line: Line, linked: bool, small: bool) -> str:
    """What would be the name, if the line opens with one."""
    text, (first, *others) = line.text, line.runs
    if others and not (following := others[0].text.lstrip()).startswith((",", "&", "and ")):
        rest = len(text) - len(first.text)
        if (linked and rest > 90) or (
            first.look.bold and not (linked or small) and rest > 30 and _is_sentence(text)
        ):
            return ""  # a sentence that opens with a link or in bold
        if linked or first.look != others[0].look or following[0] in "—–":
            text = first.text.strip()
    if linked:
        return name_in(text, whole=True)
    sentence = _is_sentence(text)
    if not (text[0].isalpha() or text[0] in "—–-") or (sentence and " - " not in text):
        return ""
    name = name_in(text)
    return name if not sentence or text[len(name) :].lstrip("…").startswith(" - ") else ""


def _is_sentence(text: str) -> bool:
    return text[-1] in "?!…:。" or (text[-1] in ".)" and len(text) > 60)


def _could_be_name(name: str, linked: bool) -> bool:
    """People also go by one word, a handle or lower case, but not by a sentence or a button's label."""
    if not name or name.count(" ") > (8 if linked else 4) or (name[-1] == "." and not linked):
        return False
    words = Words(name)
    return not (is_pointer(words) or (linked and LABELS.is_all_of(words)) or PAID.occurs_in(words))
