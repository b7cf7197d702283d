"""The part of a mail in which it would make a request: before its stories, offers and small print."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from inbound.extract.account import words
from inbound.extract.account.links import is_headline, is_story, is_wordy
from inbound.mail.body.document import Anchor, Document, Line

URL = re.compile(r"https?://\S+")
_WARNING_REACH = 800  # characters


@dataclass(frozen=True, slots=True)
class Opening:
    prose: dict[int, str]  # by line. The labels of menus and stories say nothing about the mail
    anchors: list[Anchor]  # before the first story
    story: Anchor | None = None  # the first link that looks like one
    has_stories: bool = False  # beyond doubt: a lone `story` may be a button with a long label


def read_opening(document: Document, characters: int, is_announced: bool) -> Opening:
    prose, end = {}, 0
    while end < len(document.lines) and characters >= 0:
        if _is_prose(line := document.lines[end]):
            prose[end] = URL.sub("", line.text)
            characters -= len(prose[end])
        end += 1
    anchors = [anchor for anchor in document.anchors if anchor.first < end]
    if is_announced and _warns(" ".join(prose.values())) and sum(map(is_headline, anchors)) < 2:
        return Opening(prose, anchors)  # what looks like a story here is a masthead
    stories = _stories(anchors, min(prose, default=end))
    if not (first := next(stories, None)):
        return Opening(prose, anchors)
    has_stories = is_headline(first) or any(other.href != first.href for other in stories)
    if has_stories:
        prose = {number: text for number, text in prose.items() if number <= first.first}
    return Opening(prose, anchors[: anchors.index(first)], first, has_stories)


def _warns(text: str) -> bool:
    """Twice, as in "It expires in an hour. Never share it." A story about passwords may do so once."""
    text = text[:_WARNING_REACH].lower()
    return len({*words.IGNORE.findall(text), *words.SHORT_LIVED.findall(text)}) > 1


def _is_prose(line: Line) -> bool:
    return any(run.anchor is None and any(map(str.isalnum, run.text)) for run in line.runs)


def _stories(anchors: list[Anchor], first_prose: int) -> Iterator[Anchor]:
    """A masthead has a menu, and may have one banner. A story's title stands right above its blurb."""
    titles = [one for one in anchors if one.first < first_prose and is_wordy(one.text) and is_story(one)]
    if len(titles) > 1 or any(one.look.heading or one.last + 1 == first_prose for one in titles):
        yield from titles
    has_headings = sum(one.look.heading for one in anchors) > 2  # then even one that reads like a request
    for one in anchors:
        if one.first >= first_prose and (
            (has_headings and one.look.heading and is_wordy(one.text)) or is_story(one)
        ):
            yield one
