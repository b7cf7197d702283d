"""The lines of a mail that are marked as paid for."""

import re
from collections.abc import Iterator

from inbound.extract.anchors.layout import MASTHEAD_LINES, SIZE_STEP, Layout
from inbound.extract.roles import Owners
from inbound.extract.stories.words import ANY_PAID, PAID, PAID_BY, PAID_FOR
from inbound.text.phrases import Words

_LONGEST_MARK, _LONGEST_TAG = 80, 40  # characters
_LONGEST_ADVERT = 14  # lines
_OPENING_TAG = re.compile(r"[(\[【（]?([\w ]{2,20}+)[)\]】）:]")  # "(Sponsor)" or "Sponsored:"
_CLOSING_TAG = re.compile(r"[(\[【（]([^()\[\]【】（）]+).$")


def paid_lines(layout: Layout, owners: Owners, titles: set[int]) -> Iterator[int]:
    for index, line in enumerate(layout.lines):
        text, short = line.text, len(line.text) <= _LONGEST_MARK
        if short and not ANY_PAID.occurs_in(layout.words(index)):
            continue
        card = owners[index].card if index in owners else range(0)
        tag = _OPENING_TAG.match(text) or (text[-1] in ")]】）" and _CLOSING_TAG.search(text[-_LONGEST_TAG:]))
        if tag and PAID.is_all_of(Words(tag[1])):
            yield from card or (index,)
        if short:
            yield from _marked_by(layout, index, card, titles)


def _marked_by(layout: Layout, mark: int, card: range, titles: set[int]) -> Iterator[int]:
    """A short line may mark the starred lines above it, the card that it is on, or what follows."""
    words, line = layout.words(mark), layout.lines[mark]
    last = line.runs[-1]
    announces = PAID.is_all_of(words) or (PAID_BY.opens(words) and not (mark in titles and last.anchor))
    signs = PAID.is_all_of(Words(last.text))
    opens_section = mark and last.look.heading
    # A post that opens the mail is not its sponsor's advert.
    on_card = 0 < mark - card.start <= 3 and card.start >= MASTHEAD_LINES - 1 and not opens_section
    if line.text[0] == "*" != line.text[-1] and announces:
        above = range(max(mark - _LONGEST_ADVERT, 0), mark)
        yield from (starred for starred in above if layout.lines[starred].text.endswith("*"))
    elif on_card and (signs or announces) and layout.closeness[mark] > layout.closeness[card.start]:
        yield from card
    elif announces or (layout.headings[mark] and PAID_FOR.occurs_in(words)):
        # In the masthead, a line with the sponsor's name or logo credits the whole issue.
        names_it = last.anchor or words.text.endswith(("with", "by"))
        is_credit = names_it and not opens_section and mark <= 2 * MASTHEAD_LINES
        yield from (mark,) if is_credit else _advert_from(layout, mark, titles)


def _advert_from(layout: Layout, mark: int, titles: set[int]) -> range:
    """To the end of the mark's own box or, in a flat mail, to the heading after the advert's."""
    outside = min(layout.closeness[mark] + layout.opens_box(mark), layout.closeness[mark + 1])
    seen_title, end = False, min(len(layout.lines), mark + _LONGEST_ADVERT)
    for index in range(mark + 1, end):
        if index > mark + 1 and layout.closeness[index] < outside:
            return range(mark, index)
        if index in titles or layout.headings[index]:
            outranked = layout.headings[mark] > max(layout.headings[index], layout.body_size + SIZE_STEP)
            if not outranked and (seen_title or index > mark + 2):
                return range(mark, index)
            seen_title = True
    return range(mark, end)
