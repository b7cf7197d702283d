"""Takes the chrome off an issue: masthead, footer, buttons, trackers, and links that act for the reader."""

import re
from dataclasses import replace
from itertools import accumulate, groupby

from inbound.extract.chrome.words import ACTIONS, HOUSEKEEPING
from inbound.extract.issue.edges import (
    MASTHEAD_LABELS,
    without_closing_calls,
    without_dateline,
    without_polls,
)
from inbound.extract.issue.notices import (
    ABOUT_ITSELF,
    LONGEST_LABEL,
    LONGEST_NOTICE,
    LONGEST_PROMPT,
    is_chrome,
    without_acting_links,
)
from inbound.extract.issue.structure import body_size, in_table
from inbound.mail.body.blocks import Block, Span
from inbound.mail.model import Mail
from inbound.text.phrases import Words

_LARGEST_ICON = 48  # pixels
_SHORTEST_PARAGRAPH = 12  # words, as is the next
_LONGEST_FOOTER_PARAGRAPH = 70
_LONGEST_CAPTION = 300  # characters
_LONGEST_MASTHEAD = 12  # blocks
# The weight of a clear sign of a footer. A block of the issue's own text has a negative weight.
_FOOTER_SIGN = 15

_PIXEL = re.compile(r"/(?:open|opens|o|wf/open|track\w*|pixel|beacon|imp|spacer)(?:[/.?]|$)|[?&]token=", re.I)
_LEGAL = re.compile(
    r"©|\(c\) ?\d{4}|[Cc]opyright|\b[A-Z]{2},? \d{5}\b|mailing address|\b(?:GmbH|Inc\.|LLC|Ltd)"
    r"|\bIBAN\b|\bP\.? ?O\.? Box|501 ?\(c\)|[Rr]egistered (?:charity|office)"
    r"|, [A-Z][a-z]+,? \d{5}\b|\d[,|·• ]+(?:[A-Z]-)?\d{5} [A-Z]|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b"
)


def trimmed(blocks: list[Block], mail: Mail) -> list[Block]:
    for block in blocks:
        block.spans = [kept for span in block.spans if (kept := _without_ornament(span))]
    blocks = [block for block in blocks if not _is_empty(block) or in_table(block)]
    blocks = without_polls(blocks)
    blocks = blocks[: _footer_start(blocks, mail)]
    blocks = [block for block in blocks if in_table(block) or not is_chrome(block, mail)]
    blocks = without_closing_calls(without_dateline(blocks[_masthead_end(blocks, mail) :]))
    for block in blocks:
        block.spans = list(without_acting_links(block, mail))
    # A rule is kept only between two pieces of text.
    runs = [list(run) for _, run in groupby(blocks, lambda block: block.tag == "hr")]
    for edge in (0, -1):
        if runs and runs[edge][0].tag == "hr":
            del runs[edge]
    return [block for run in runs for block in (run[:1] if run[0].tag == "hr" else run)]


def _without_ornament(span: Span) -> Span | None:
    """Tracking pixels, spacers and icons go. An emoji that was sent as a picture becomes text again."""
    if span.picture is None:
        return span
    if 0 < len(span.text) <= 2 and not span.text.isascii() and not span.text.isalnum():
        return replace(span, picture=None)
    if span.text.lower().split()[-1:] == ["logo"] and span.text.count(" ") < LONGEST_PROMPT - 1:
        return None
    if span.shortest_side is None:
        return None if not span.text and _PIXEL.search(span.picture[:2000]) else span
    return span if span.shortest_side > _LARGEST_ICON else None


def _is_empty(block: Block) -> bool:
    return block.tag != "hr" and not block.text and all(span.picture is None for span in block.spans)


def _footer_start(blocks: list[Block], mail: Mail) -> int:
    """Where the signs of a footer, counted from the end, most outweigh the text among them."""
    body = body_size(blocks)
    totals = list(accumulate((_footer_weight(block, mail, body) for block in reversed(blocks)), initial=0.0))
    return len(blocks) - max(range(max(len(blocks), 1)), key=totals.__getitem__)


def _footer_weight(block: Block, mail: Mail, body: float) -> float:
    text = block.text
    count = max(len(text.split()), Words(text).count)
    if not text:
        return 0.1 if block.tag == "hr" or is_chrome(block, mail) else -1
    look, words = block.spans[-1].look, Words(text)
    small = look.size < body - 1
    if block.tag == "p" and (count <= _LONGEST_FOOTER_PARAGRAPH or small):
        linked = any(span.href for span in block.spans)
        if (
            ABOUT_ITSELF.occurs_in(words)
            or is_chrome(block, mail)
            or any(address in text.lower() for address in mail.reader_addresses)
        ):
            return _FOOTER_SIGN
        if (small or linked or count <= _SHORTEST_PARAGRAPH) and (
            ACTIONS.occurs_in(words) or _LEGAL.search(text)
        ):
            return _FOOTER_SIGN
        if (small or look.region == "footer") and HOUSEKEEPING.occurs_in(words):
            return _FOOTER_SIGN / 3
        if (
            look.region in ("footer", "social")
            and count <= LONGEST_NOTICE
            and (small or count < LONGEST_LABEL)
        ):
            return 1
    return -count / 3 if small else -count * 2 - _FOOTER_SIGN * (block.tag != "p")


def _masthead_end(blocks: list[Block], mail: Mail) -> int:
    """Logos, the publication's name and the date, up to the title or the first words of its own."""
    names = {Words(name or "").text for name in (mail.publication, mail.sender and mail.sender.name)}
    title = Words(mail.subject or "").text
    pictures_matter = sum(len(block.text) for block in blocks) < _LONGEST_CAPTION  # as in a comic
    for index, block in enumerate(blocks[:_LONGEST_MASTHEAD]):
        words = Words(block.text)
        dated = words.count <= LONGEST_LABEL and block.tag == "p" and re.search(r"\b20\d\d\b", block.text)
        pictures = [span.picture for span in block.spans if span.picture is not None]
        if any(pictures_matter or picture.startswith("cid:") for picture in pictures):
            return index
        named = words.text in names or (words.count <= LONGEST_LABEL and MASTHEAD_LABELS.opens(words))
        named = named or (words.count <= LONGEST_NOTICE and ABOUT_ITSELF.occurs_in(words))
        if words.count and (words.text == title or not (named or dated)):
            return index
    return 0
