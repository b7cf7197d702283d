"""Every text on a card that may be its byline: above, beside or below the title, with or without "By"."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import MASTHEAD_LINES, SHORTEST_BLURB, Layout
from inbound.extract.bylines import names
from inbound.extract.bylines.names import name_in, reads_as_name
from inbound.extract.bylines.prose import signature, writer_in
from inbound.extract.roles import Story
from inbound.mail.body.document import Line

# After a date, a source or a section's name. Italian has "3 di notte".
_BY_LATER = re.compile(
    rf" (?:(?<=[\d|·•∙/–—] )|(?<=\d, )|(?<= ago )|(?<= read ))(?!di )(?i:{names.BYLINE_MARK})"
)
_EMPLOYER = re.compile(r"^(?:the )?(?:[A-Z][\w.]{0,20} ){0,2}[A-Z]\w{1,20}[’']s? (?=[A-Z]\w+ [A-Z])")
_HANDLE = re.compile(r"(?:u/|@)[\w.-]{2,30}")
_ASIDE = re.compile(
    r"[(（\[]([^()（）\]]{2,80})[)）\]]|(?:[-–—|·•,/] ?|via |from |(?=[A-Z]))([^.!?:]{3,60})(?:$|[.:])"
)
_PROSE = re.compile(r"(?:[\w’',]+ ){1,2}(?:[a-z][a-z’',]* ){5}")
_LONGEST_LINE, _LONGEST_DETAILS = 200, 70  # characters
_LINES_BELOW = 4


class Evidence(IntEnum):
    AGAINST = -1  # it stands where a kicker would
    NONE = 0
    STYLE = 1  # linked, in small print, or said to have written
    STATED = 2  # with "By"


class Byline(NamedTuple):
    name: str
    slot: tuple[object, ...]  # its side of the title and its look: a newsletter keeps these for every story
    evidence: Evidence
    line: int | None = None  # None where it shares a line with the title or the blurb
    likely: bool = True  # it reads as a name
    title: str | None = None  # what is left of a title that held it


def possible_bylines(layout: Layout, story: Story) -> Iterator[Byline | None]:
    anchor, blurb_read = story.anchor, False
    if story.title and (story.title == anchor.text or story.line != anchor.line):
        yield _in_title(story.title)
    if story.title == anchor.text != "":
        yield _beside_link(anchor) if anchor.after or anchor.next_link else None
    elif anchor.is_source and not anchor.pointer and reads_as_name(source := anchor.text.strip("()[] ."), 1):
        yield Byline(source, ("in the link",), Evidence.NONE)
    for index in story.card:
        text = layout.lines[index].text
        if story.line != index != anchor.line and len(text) <= _LONGEST_LINE and not _PROSE.match(text):
            yield _on_line(layout, story, index)
        if index >= story.line and len(text) >= SHORTEST_BLURB and text != story.title:
            if signed := signature(text):
                yield Byline(signed, ("after the blurb",), Evidence.NONE)
            elif not blurb_read and (writer := writer_in(text, layout.words(index))):
                yield Byline(writer, ("in the blurb",), Evidence.STYLE)
            blurb_read = True


def _in_title(text: str) -> Byline | None:
    """ "Title by Ada Quill". Only a series can tell that from "Port bought by Quay Holdings"."""
    title, mark, name = text[:-1].rpartition(" (") if text[-1] == ")" else text.rpartition(" by ")
    by = title and mark == " (" and names.OPENING_MARK.match(name)
    if title and reads_as_name(name := name_in(name[by.end() :] if by else name), 1):
        evidence = Evidence.STATED if by else Evidence.AGAINST
        return Byline(name, ("in the title", mark, evidence), evidence, title=title.rstrip(" ,-–—"))
    return None


def _beside_link(anchor: AnchorFacts) -> Byline | None:
    """The name after a title, with "by", in brackets or after a dash."""
    after = anchor.after
    if by := names.OPENING_MARK.match(after + " "):
        return _stated(after[by.end() :] or anchor.next_link, ("beside the title",))
    if anchor.next_link and anchor.is_set_apart and " " not in after:
        after = f"{after} {anchor.next_link}".replace("( ", "(") + ")" * after.endswith("(")
    if aside := _ASIDE.match(after):
        name = name_in(aside[1] or aside[2])
        if " and " not in name and " & " not in name:  # "(Ada Quill, Harbour Times)"
            name = name.partition(", ")[0]
        if reads_as_name(name, 1 if aside[1] or after.endswith(f" {name}") else 2):
            return Byline(name, ("beside the title", bool(aside[1])), Evidence.NONE)
    return None


def _stated(text: str, slot: tuple[object, ...], line: int | None = None) -> Byline | None:
    named = reads_as_name(name := name_in(_EMPLOYER.sub("", text.lstrip())), 1) or _HANDLE.fullmatch(name)
    return Byline(name, slot, Evidence.STATED, line) if named else None


def _on_line(layout: Layout, story: Story, index: int) -> Byline | None:
    text, first = layout.lines[index].text, layout.lines[index].runs[0]
    look, below = first.look, index - story.line
    slot = (below < 0, look.size, look.bold, look.colour, first.anchor is None)
    sentence = _is_sentence(text)
    if by := names.OPENING_MARK.match(text) or (not sentence and _BY_LATER.search(text, 0, _LONGEST_DETAILS)):
        return _stated(text[by.end() :], (*slot, "by"), index)

    small = layout.is_small(look)
    linked = first.anchor is not None and first.anchor.href != story.anchor.element.href
    kicker = below < 0 and not linked  # above a title, plain capitalised words tend to name a section
    is_button = linked and look.background != story.anchor.look.background
    if is_button or (below > _LINES_BELOW and not small):
        return None
    name = _opening_name(layout.lines[index], linked)
    likely = reads_as_name(name, 2)
    if not (likely or linked or sentence or kicker) and (detail := names.name_among_details(text)):
        return Byline(detail, (*slot, "detail"), Evidence.NONE, index)
    if not (likely or names.could_be_name(name, linked)):
        return None
    if kicker:
        return Byline(name, (*slot, "kicker"), Evidence.AGAINST, index, likely)
    under_title = small and 0 < below <= 2
    # Under the title that opens a post, a link in small print is its writer, however the name looks.
    signs_post = linked and under_title and story.line < MASTHEAD_LINES and layout.is_large(story.anchor.look)
    evidence = Evidence.STYLE if linked or under_title else Evidence.NONE
    return Byline(name, slot, evidence, index, likely or signs_post)


def _opening_name(line: Line, linked: bool) -> str:
    """What would be the name, if the line opens with one."""
    text, (first, *others) = line.text, line.runs
    if others and (linked or first.look != others[0].look):
        opens_sentence = (linked or first.look.bold) and len(text) - len(first.text) > _LONGEST_DETAILS
        if opens_sentence:
            return ""
        text = text if others[0].text.lstrip().startswith((",", "&", "and ")) else first.text.strip()
    name = name_in(text, whole=linked)
    return name if linked or not (_is_sentence(text) or text[-1] == ".") else ""


def _is_sentence(text: str) -> bool:
    return text[-1] in "?!…:。" or (text[-1] in ".)" and len(text) > _LONGEST_DETAILS)
