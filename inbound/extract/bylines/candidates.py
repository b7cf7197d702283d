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

_OPENING_BY = re.compile(rf"[\W_]{{0,4}}+{names.BYLINE_MARK}", re.I)
# After a date, a source or a section's name. Italian has "3 di notte".
_LATER_BY = re.compile(rf" (?:(?<=[\d|·•∙/–—,)] )|(?<= ago )|(?<= read ))(?!di )(?i:{names.BYLINE_MARK})")
_BEFORE = re.compile(rf"\W*{prose.NAME} ?([,:–—-]) ?[“\"]?")
_ASIDE = re.compile(
    r"[(（\[] ?([^()（）\]]{2,80})|(?:[-–—|·•,/] ?|via |(?=[A-Z]))(.{3,60}?)(?:$|:|(?<! .)\.)"
)
_IN_TITLE = re.compile(r"(.+) (by |[-–—|] |\((?=.*\)$))(.+)")
_COAUTHOR = re.compile(r"\s*(?:[,&]|and )")
_PROSE = re.compile(r"(?:[\w’',]++ ){1,2}(?:[a-z][a-z’',]*+ ){5}")
_PICTURE_CREDIT = re.compile(r"©|Getty|Unsplash|Shutterstock|Flickr|/ ?AF?P\b|Photo|Foto|Illustrat")
_LONGEST_LINE, _LONGEST_DETAILS, _LONGEST_NOTE = 200, 70, 24  # characters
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
    anchor, blurbs = story.anchor, []
    if story.title and len(story.title) <= _LONGEST_LINE:
        yield _in_title(story.title)
    if story.title == anchor.text != "":
        yield from _around_link(anchor) if anchor.before or anchor.after else ()
    elif anchor.is_source and not anchor.pointer and reads_as_name(source := anchor.text.strip("()[] ."), 1):
        yield Byline(source, ("in the link",), Evidence.NONE)
    for index in story.card:
        text = layout.lines[index].text
        if story.line != index != anchor.line and len(text) <= _LONGEST_LINE and not _PROSE.match(text):
            yield _on_line(layout, story, index)
        if index >= story.line and len(text) >= SHORTEST_BLURB and text != story.title:
            blurbs.append(index)
    if signed := next(filter(None, [prose.signature(layout.lines[index].text) for index in blurbs]), None):
        yield Byline(signed, ("after the blurb",), Evidence.NONE)
    elif blurbs and (writer := prose.writer_in(layout.lines[blurbs[0]].text, layout.words(blurbs[0]))):
        yield Byline(writer, ("in the blurb",), Evidence.STYLE)


def _in_title(text: str) -> Byline | None:
    """Only a series can tell "Title by Ada Quill" from "Port bought by Quay Co"."""
    if found := _IN_TITLE.match(text):
        title, mark, name = found.groups()
        by = _OPENING_BY.match(name)
        if reads_as_name(name := name_in(name[by.end() :] if by else name), 1):
            evidence = Evidence.STATED if by else Evidence.AGAINST
            return Byline(name, ("in the title", mark, evidence), evidence, title=title.rstrip(" ,-–—"))
    name, _, title = text.partition(": ")
    return Byline(name, ("opens it",), Evidence.AGAINST, title=title) if title and is_person(name) else None


def _around_link(anchor: AnchorFacts) -> Iterator[Byline | None]:
    """After a title with "by", in brackets or past a dash, or before it."""
    after = anchor.after.lstrip('”" ')
    if anchor.next_link and (after.endswith("by") or " " not in after):
        after += f" {anchor.next_link}"
    if by := _OPENING_BY.match(after) or _LATER_BY.search(after, 0, _LONGEST_NOTE):
        yield _stated(after[by.end() :], ("beside the title",))
    elif aside := _ASIDE.match(after):
        name = names.person_among_details(text := aside[1] or aside[2]) or name_in(text)
        if reads_as_name(name, 1 if aside[1] or after.endswith(f" {name}") else 2):
            yield Byline(name, ("beside the title", bool(aside[1])), Evidence.NONE)
    if anchor.before and (found := _BEFORE.fullmatch(anchor.before)) and is_person(found[1]):
        yield Byline(found[1], ("before the title",), Evidence.NONE if found[2] == "," else Evidence.AGAINST)


def _stated(text: str, slot: tuple[object, ...], line: int | None = None) -> Byline | None:
    name = names.name_after_by(text)
    return Byline(name, slot, Evidence.STATED, line) if reads_as_name(name, 1) else None


def _on_line(layout: Layout, story: Story, index: int) -> Byline | None:
    text, (first, *others) = layout.lines[index].text, layout.lines[index].runs
    look, below, small = first.look, index - story.line, layout.is_small(first.look)
    slot = (below < 0, look.size, look.bold, look.colour, first.anchor is None)
    sentence = text[-1] in "?!…:。.)" and len(text) > _LONGEST_DETAILS
    if not (by := _OPENING_BY.match(text)) and _PICTURE_CREDIT.search(text):
        return None
    if by := by or (None if sentence else _LATER_BY.search(text, 0, _LONGEST_DETAILS)):
        return _stated(text[by.end() :], (*slot, "by"), index)

    linked = first.anchor is not None and first.anchor.href != story.anchor.element.href
    kicker = below < 0 and not linked  # above a title, plain capitalised words tend to name a section
    plain = Evidence.AGAINST if kicker else Evidence.NONE
    is_button = linked and look.background != story.anchor.look.background
    if is_button or below > _LINES_BELOW:
        return None
    set_off = others and (linked or look != others[0].look) and not _COAUTHOR.match(others[0].text)
    own = single_spaced(first.text) if set_off else text
    name = name_in(own, whole=linked) if linked or own[-1] not in ".?!…:。" else ""
    likely = reads_as_name(name, 2)
    in_doubt = names.ORGANISATION.search(name) if likely else not kicker
    detail = in_doubt and not sentence and names.person_among_details(text)
    if detail and not (linked and text.startswith(detail)):
        return Byline(detail, (*slot, "detail"), plain, index)
    if not (likely or names.could_be_name(name, linked)):
        return None
    under_title = small and 0 < below <= 2
    # Under the title that opens a post, a link in small print is its writer, however the name looks.
    signs_post = linked and under_title and story.line < MASTHEAD_LINES and layout.is_large(story.anchor.look)
    evidence = Evidence.STYLE if linked or under_title else plain
    return Byline(name, slot, evidence, index, likely or signs_post)
