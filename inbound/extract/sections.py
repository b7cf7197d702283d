"""The parts of a mail that are paid for, or that list jobs and events."""

import re

from inbound.extract.layout import Layout
from inbound.extract.story import Story
from inbound.extract.words_story import NOTICES, PAID, PAID_BY
from inbound.text.phrases import Words, first_word

_NEWS = frozenset({"current", "world", "recent", "global"})
_LONGEST_MARK = 80
_LONGEST_ADVERT = 14
_TAG = re.compile(r"[(\[【（]([^()\[\]【】（）]{2,40})[)\]】）]")
_OPENINGS = PAID.first_words | PAID_BY.first_words
_BRACKETS = "()[]【】（）"
_DANGLING = ("with", "by", "von", "par", "por")


def paid_lines(layout: Layout, stories: list[Story]) -> set[int]:
    owners = {index: story for story in stories for index in story.card}
    titles = {story.line for story in stories}
    paid: set[int] = set()
    for index, line in enumerate(layout.lines):
        text, runs, owner = line.text, line.runs, owners.get(index)
        short, last = len(text) <= _LONGEST_MARK, runs[-1]
        ending = last.text if short and len(runs) > 1 and not last.anchor and len(last.text) <= 16 else ""
        if (ending or text[0] in _BRACKETS or text[-1] in _BRACKETS) and _is_tagged(text, ending):
            paid.update(owner.card if owner else (index,))
        if index in titles and owner and ":" in text[:20] and PAID.is_all_of(Words(text.partition(":")[0])):
            paid.update(owner.card)
        if not short or index in titles:
            continue
        opening = first_word(text)
        if opening.isascii() and opening not in _OPENINGS and text[-7:].lower() != "sponsor":
            continue
        words = layout.words(text)
        signed = words.text.endswith(" sponsor") and words.count <= 4 and not last.anchor
        if not (signed or PAID.is_all_of(words) or PAID_BY.opens(words)):
            continue
        only_a_logo_follows = words.text.endswith(_DANGLING) and not (index and layout.leans_forward(index))
        if text[0] == "*" != text[-1]:  # a footnote that explains the stars
            paid.update(i for i in range(max(index - 30, 0), index) if layout.lines[i].text.endswith("*"))
        elif owner and index > owner.line and _closes_card(layout, index, owner):
            paid.update(owner.card)
        elif not only_a_logo_follows and (not signed or PAID_BY.opens(words)):
            paid.update(_advert_from(layout, index, titles))
    return paid


def _is_tagged(text: str, last_run: str) -> bool:
    tags = _TAG.findall(text, 0, 20) if text[0] in "([【（" else []
    if text[-1] in ")]】）":
        tags += _TAG.findall(text[-42:])
    if last_run:
        tags.append(last_run)
    return any(PAID.is_all_of(tag) or tag.text.startswith("sponsored by") for tag in map(Words, tags))


def _closes_card(layout: Layout, index: int, owner: Story) -> bool:
    if layout.leans_forward(index) and index > owner.line + 1:
        return False
    return (
        index - owner.line <= 3
        and not layout.headings[index]
        and layout.shared_depth(index) > layout.shared_depth(owner.card.start)
    )


def _advert_from(layout: Layout, mark: int, titles: set[int]) -> range:
    """To the end of the mark's own box or, in a flat mail, to the heading after the advert's."""
    boxed = layout.leans_forward(mark) and mark > 0
    section = layout.headings[mark]
    stop, seen_title = mark + 1, False
    while stop < min(len(layout.lines), mark + _LONGEST_ADVERT):
        if stop > mark + 1 and layout.shared_depth(stop) < min(
            layout.shared_depth(mark) + boxed, layout.shared_depth(mark + 1)
        ):
            break
        if stop in titles or layout.headings[stop]:
            outranked = section > layout.headings[stop] and section > layout.body_size + 2
            had_its_say = seen_title or (stop > mark + 2 and not boxed)
            opens_story = stop in titles or layout.is_large(layout.lines[stop].runs[0].look)
            if had_its_say and opens_story and not outranked:
                break
            seen_title = True
        stop += 1
    return range(mark, stop)


def notice_lines(layout: Layout, stories: list[Story]) -> set[int]:
    titles = {story.line for story in stories}
    lines: set[int] = set()
    section = 0.0
    for index, heading in enumerate(layout.headings):
        if heading and index not in titles and heading >= section - 1:
            words = layout.words(layout.lines[index].text)
            named = NOTICES.occurs_in(words) or ("events" in words.words and _NEWS.isdisjoint(words.words))
            section = heading if named and words.count <= 4 else 0
        elif section:
            lines.add(index)
    # To the reader of a mail that lists nothing else, these are the items.
    return set() if titles <= lines and len(titles) > 2 else lines
