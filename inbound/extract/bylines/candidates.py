"""Every text on a card that may be its byline: above, beside or below the title, with or without "By"."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from inbound.extract.anchors import names
from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import MASTHEAD_LINES, SHORTEST_BLURB, Layout
from inbound.extract.anchors.names import name_in, reads_as_name
from inbound.extract.anchors.pointers import is_pointer
from inbound.extract.chrome.words import LABELS
from inbound.extract.roles import Story
from inbound.extract.stories.words import PAID
from inbound.mail.body.document import Line
from inbound.text.phrases import Words

# After a date, a source or a section's name. Italian has "3 di notte".
_BY_LATER = re.compile(
    rf" (?:(?<=[\d|·•∙/–—] )|(?<=\d, )|(?<= ago )|(?<= read ))(?!di )(?i:{names.BYLINE_MARK})"
)
_HANDLE = re.compile(r"(?:u/|@)?[\w.-]{2,30}")
# What closes a blurb: "… ended. (Ada Quill)", "… ended. By Ada Quill", "… ended. — Ada Quill".
_SIGNATURE = re.compile(
    rf"[.!?…\"”。] ?(?:[(\[]([^()\[\]]{{2,60}})[)\]]|(?:(?i:{names.BYLINE_MARK})|[–—] ?)([^.!?]{{3,60}})\.?)$"
)
_NAME = r"[A-ZÀ-Þ][\w-]+(?: (?:and |und )?[A-ZÀ-Þ][\w-]+){1,4}"
_WORKS = ("article", "post", "piece", "essay", "story", "report", "package", "contribution", "written")
_ATTRIBUTION = re.compile(rf" (?:by|from) ({_NAME})(?![\w’'])")
_INTRODUCTION = re.compile(rf"(?:^|by |from )({_NAME}):$|({_NAME})[’']s$")
_READ_AT = re.compile(r" (?:at|on|in|from|via|bei|sur) ([A-Z].{1,40}?)\W*$")
_ASIDE = re.compile(
    r"[(（\[]([^()（）\]]{2,80})[)）\]]|(?:[-–—|·•,/] ?|via |from |(?=[A-Z]))([^.!?:]{3,60})(?:$|[.:])"
)
_PROSE = re.compile(r"(?:[\w’',]+ ){1,2}(?:[a-z][a-z’',]* ){5}")
# In characters:
_LONGEST_LINE, _LONGEST_DETAILS, _LONGEST_KICKER, _LONGEST_BLURB = 200, 70, 30, 600
_LINES_BELOW = 4


class Evidence(IntEnum):
    AGAINST = -1  # it stands where a kicker would
    NONE = 0
    STYLE = 1  # linked, or in small print
    STATED = 2  # with "By"


class Byline(NamedTuple):
    name: str
    slot: tuple[object, ...]  # its side of the title and its look: a newsletter keeps these for every story
    evidence: Evidence
    line: int | None = None  # None where it shares a line with the title or the blurb
    likely: bool = True  # it reads as a name
    title: str | None = None  # what is left of a title that held it


def possible_bylines(layout: Layout, story: Story, card: range) -> Iterator[Byline | None]:
    anchor = story.anchor
    if story.title == anchor.text != "":
        yield _in_title(anchor.text)
        yield _beside_link(anchor) if anchor.before or anchor.after or anchor.next_link else None
    elif anchor.is_source or anchor.shape == "alone":
        yield _in_button(anchor)
    for index in card:
        text = layout.lines[index].text
        if len(text) <= _LONGEST_LINE and index != story.line and not _PROSE.match(text):
            yield _on_line(layout, story, index)
        if index >= story.line and len(text) >= SHORTEST_BLURB and text != story.title:
            yield _in_blurb(text)


def _in_title(text: str) -> Byline | None:
    """ "Title by Ada Quill". Only a series can tell that from "Port bought by Quay Holdings"."""
    title, mark, name = text[:-1].rpartition(" (") if text[-1] == ")" else text.rpartition(" by ")
    if title and reads_as_name(name := name_in(name), 1):
        return Byline(name, ("in the title", mark), Evidence.AGAINST, title=title.rstrip(" ,-–—"))
    return None


def _in_button(anchor: AnchorFacts) -> Byline | None:
    """A link that is not the title may be the name of the source, or say "Read more at" it."""
    source = _READ_AT.search(anchor.text) if anchor.pointer else None
    name = source[1] if source else anchor.text.strip("()[] .")
    if (source or not anchor.pointer) and reads_as_name(name, 1):
        return Byline(name, ("in the link",), Evidence.NONE if anchor.is_source else Evidence.AGAINST)
    return None


def _beside_link(anchor: AnchorFacts) -> Byline | None:
    """The name after a title, with "by", in brackets or after a dash, or in "Ada Quill's" before it."""
    after = anchor.after
    if by := names.OPENING_MARK.match(after + " "):
        return _stated(after[by.end() :] or anchor.next_link, ("beside the title",))
    if anchor.next_link and anchor.is_set_apart and after.count(" ") == 0:
        after = f"{after} {anchor.next_link}".replace("( ", "(") + ")" * after.endswith("(")
    if aside := _ASIDE.match(after):
        name = name_in(aside[1] or aside[2])
        if " and " not in name and " & " not in name:  # "(Ada Quill, Harbour Times)"
            name = name.partition(", ")[0]
        if reads_as_name(name, 1 if aside[1] or after.endswith(f" {name}") else 2):
            return Byline(name, ("beside the title", bool(aside[1])), Evidence.NONE)
    introduction = anchor.text[0].isupper() and _INTRODUCTION.search(anchor.before[-_LONGEST_DETAILS:])
    if introduction and reads_as_name(name := introduction[1] or introduction[2], 2):
        evidence = Evidence.AGAINST if anchor.is_set_apart else Evidence.STYLE
        return Byline(name, ("before the title", evidence), evidence)
    return None


def _stated(text: str, slot: tuple[object, ...], line: int | None = None) -> Byline | None:
    name = name_in(text)
    is_handle = line is not None and _HANDLE.fullmatch(name) and not text.endswith(".")
    return Byline(name, slot, Evidence.STATED, line) if is_handle or reads_as_name(name, 1) else None


def _in_blurb(text: str) -> Byline | None:
    by = _ATTRIBUTION.search(text, 0, _LONGEST_BLURB) if " by " in text or " from " in text else None
    if by and text[: by.start()].lower().endswith(_WORKS) and reads_as_name(by[1], 2):
        return Byline(by[1], ("in the blurb",), Evidence.STYLE)
    last_word = text[text.rfind(" ") + 1 :]
    if last_word[0].islower() or not (signature := _SIGNATURE.search(text[-_LONGEST_DETAILS:])):
        return None
    name = signature[1].strip(" 🔒$") if signature[1] else name_in(signature[2]).partition(", ")[0]
    named = reads_as_name(name.replace("/", " "), 1 if signature[1] else 2)
    return Byline(name, ("after the blurb",), Evidence.NONE) if named else None


def _on_line(layout: Layout, story: Story, index: int) -> Byline | None:
    line = layout.lines[index]
    text, first, above = line.text, line.runs[0], index < story.line
    look = first.look
    slot = (above, look.size, look.bold, look.colour, first.anchor is None)
    sentence = _is_sentence(text)
    if by := names.OPENING_MARK.match(text) or (not sentence and _BY_LATER.search(text, 0, _LONGEST_DETAILS)):
        return _stated(text[by.end() :], (*slot, "by"), index)

    small = layout.is_small(look)
    linked = first.anchor is not None and first.anchor.href != story.anchor.element.href
    if index - story.line > _LINES_BELOW and not small:
        return None
    # Above a title, plain capitalised words tend to name a section, unless they say where or when.
    kicker = above and not (linked or " in " in text or "·" in text)
    if kicker and (index < story.line - 1 or len(text) > _LONGEST_KICKER):
        return None
    name = _opening_name(line, linked, small)
    if name and linked and (look.background != story.anchor.look.background or is_pointer(Words(name))):
        return None  # a button
    likely = reads_as_name(name, 2)
    if not (likely or linked or sentence or kicker) and (detail := names.name_among_details(text)):
        return Byline(detail, (*slot, "detail"), Evidence.NONE, index)
    if not likely and not _could_be_name(name, linked):
        return None
    if kicker:
        return Byline(name, (*slot, "kicker"), Evidence.AGAINST, index, likely)
    under_title = small and 0 < index - story.line <= 2
    evidence = Evidence.STYLE if linked or under_title else Evidence.NONE
    # Under the title that opens a post, a link in small print is its writer, however the name looks.
    opens_post = story.line < MASTHEAD_LINES and layout.is_large(story.anchor.look)
    signs_post = opens_post and linked and under_title and first.anchor is line.runs[-1].anchor
    return Byline(name, slot, evidence, index, likely or signs_post)


def _opening_name(line: Line, linked: bool, small: bool) -> str:
    """What would be the name, if the line opens with one."""
    text, (first, *others) = line.text, line.runs
    if first.text.rstrip().endswith(":"):
        return ""  # the label of a field
    if others and not (following := others[0].text.lstrip()).startswith((",", "&", "and ")):
        rest = len(text) - len(first.text)
        bold_lead = first.look.bold and not small and rest > _LONGEST_KICKER and _is_sentence(text)
        if rest > _LONGEST_DETAILS if linked else bold_lead:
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
    return text[-1] in "?!…:。" or (text[-1] in ".)" and len(text) > _LONGEST_DETAILS)


def _could_be_name(name: str, linked: bool) -> bool:
    """People also go by one word, a handle or lower case, but not by a sentence or a button's label."""
    if not name or name.count(" ") > (8 if linked else 4) or (name[-1] in ".," and not linked):
        return False
    words = Words(name)
    label = LABELS.is_all_of(words) if linked else names.NOT_NAMES.occurs_in(words)
    return not (label or is_pointer(words) or PAID.occurs_in(words))
