"""Every text on a card that may be its byline: above, beside or below the title, with or without "By"."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import MASTHEAD_LINES, SHORTEST_BLURB, Layout
from inbound.extract.bylines import names, prose
from inbound.extract.bylines.names import is_person, name_in, reads_as_name
from inbound.extract.roles import Story
from inbound.mail.body.document import single_spaced

# After a date, a source or a section's name. Italian has "3 di notte".
_BY_LATER = re.compile(rf" (?:(?<=[\d|·•∙/–—,] )|(?<= ago )|(?<= read ))(?!di )(?i:{names.BYLINE_MARK})")
_BEFORE = re.compile(rf"(?:^\W*{prose.NAME} ?([,:–—-])|{prose.NAME}[’']s?(?: new| latest)?) ?[“\"]?$")
_ASIDE = re.compile(r"[(（\[] ?([^()（）\]]{2,80})|(?:[-–—|·•,/] ?|via |(?=[A-Z]))([^.!?:]{3,60})(?:$|[.:])")
_COAUTHOR = re.compile(r"\s*(?:[,&]|and )")
_PROSE = re.compile(r"(?:[\w’',]++ ){1,2}(?:[a-z][a-z’',]*+ ){5}")
_PICTURE_CREDIT = re.compile(r"©|Getty|Unsplash|Shutterstock|Flickr|/ ?AF?P\b|Photos?\b|Fotos?\b")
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
        yield from around_link(anchor) if anchor.before or anchor.after or anchor.next_link else ()
    elif anchor.is_source and not anchor.pointer and reads_as_name(source := anchor.text.strip("()[] ."), 1):
        yield Byline(source, ("in the link",), Evidence.NONE)
    for index in story.card:
        text = layout.lines[index].text
        if story.line != index != anchor.line and len(text) <= _LONGEST_LINE and not _PROSE.match(text):
            yield _on_line(layout, story, index)
        if index >= story.line and len(text) >= SHORTEST_BLURB and text != story.title:
            if signed := prose.signature(text):
                yield Byline(signed, ("after the blurb",), Evidence.NONE)
            elif not blurb_read and (writer := prose.writer_in(text, layout.words(index), story.title or "")):
                yield Byline(writer[0], ("in the blurb",), Evidence.STYLE if writer[1] else Evidence.NONE)
            blurb_read = True


def _in_title(text: str) -> Byline | None:
    """Only quotation marks or a series can tell "Title by Ada Quill" from "Port bought by Quay Co"."""
    title, mark, name = text[:-1].rpartition(" (") if text[-1] == ")" else text.rpartition(" by ")
    by = title and mark == " (" and names.OPENING_MARK.match(name)
    if title and reads_as_name(name := name_in(name[by.end() :] if by else name), 1):
        evidence = Evidence.STATED if by or (title[-1] in '"”»' and mark == " by ") else Evidence.AGAINST
        return Byline(name, ("in the title", mark, evidence), evidence, title=title.rstrip(" ,-–—"))
    return None


def around_link(anchor: AnchorFacts) -> Iterator[Byline | None]:
    """After a title with "by", in brackets or past a dash, or before it: "Ada Quill: ", "Ada Quill’s "."""
    after = anchor.after.lstrip('”" ')
    if anchor.next_link and (after.endswith("by") or (anchor.is_set_apart and " " not in after)):
        after += f" {anchor.next_link}"
    if by := names.OPENING_MARK.match(after):
        yield _stated(after[by.end() :], ("beside the title",))
    elif aside := _ASIDE.match(after):
        name = names.person_among_details(text := aside[1] or aside[2]) or name_in(text)
        if reads_as_name(name, 1 if aside[1] or after.endswith(f" {name}") else 2):
            yield Byline(name, ("beside the title", bool(aside[1])), Evidence.NONE)
    found = anchor.before and anchor.text[0].isupper() and _BEFORE.search(anchor.before[-_LONGEST_DETAILS:])
    if found and is_person(name := found[1] or found[3]):
        evidence = {None: Evidence.STYLE, ",": Evidence.NONE}.get(found[2], Evidence.AGAINST)
        yield Byline(name, ("before the title", found[2]), evidence)


def _stated(text: str, slot: tuple[object, ...], line: int | None = None) -> Byline | None:
    name = names.name_after_by(text)
    return Byline(name, slot, Evidence.STATED, line) if reads_as_name(name, 1) else None


def _on_line(layout: Layout, story: Story, index: int) -> Byline | None:
    text, (first, *others) = layout.lines[index].text, layout.lines[index].runs
    look, below, small = first.look, index - story.line, layout.is_small(first.look)
    slot = (below < 0, look.size, look.bold, look.colour, first.anchor is None)
    sentence = text[-1] in "?!…:。" or (text[-1] in ".)" and len(text) > _LONGEST_DETAILS)
    if by := names.OPENING_MARK.match(text) or (not sentence and _BY_LATER.search(text, 0, _LONGEST_DETAILS)):
        return _stated(text[by.end() :], (*slot, "by"), index)

    linked = first.anchor is not None and first.anchor.href != story.anchor.element.href
    kicker = below < 0 and not linked  # above a title, plain capitalised words tend to name a section
    plain = Evidence.AGAINST if kicker else Evidence.NONE
    is_button = linked and look.background != story.anchor.look.background
    opens_sentence = (linked or look.bold) and len(text) - len(first.text) > _LONGEST_DETAILS
    if is_button or opens_sentence or (below > _LINES_BELOW and not small) or _PICTURE_CREDIT.search(text):
        return None
    set_off = others and (linked or look != others[0].look) and not _COAUTHOR.match(others[0].text)
    own = single_spaced(first.text) if set_off else text
    name = name_in(own, whole=linked) if linked or own[-1] not in ".?!…:。" else ""
    likely = reads_as_name(name, 2)
    in_doubt = name != text and names.ORGANISATION.search(name) if likely else not (linked or kicker)
    if in_doubt and not sentence and (detail := names.person_among_details(text)):
        return Byline(detail, (*slot, "detail"), plain, index)
    if not (likely or names.could_be_name(name, linked)):
        return None
    under_title = small and 0 < below <= 2
    # Under the title that opens a post, a link in small print is its writer, however the name looks.
    signs_post = linked and under_title and story.line < MASTHEAD_LINES and layout.is_large(story.anchor.look)
    evidence = Evidence.STYLE if linked or under_title else plain
    return Byline(name, slot, evidence, index, likely or signs_post)
