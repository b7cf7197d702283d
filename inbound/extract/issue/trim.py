"""Takes the chrome off an issue: masthead, footer, buttons, trackers, and links that act for the reader."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby

from inbound.extract.chrome.addresses import acts_for_reader
from inbound.extract.chrome.words import ACTIONS, HOUSEKEEPING, LABELS, POLLS, PROMPTS, WEB_VERSION
from inbound.extract.issue.structure import body_size, in_table
from inbound.mail.body.blocks import Block, Span
from inbound.mail.model import Mail
from inbound.text.phrases import Phrases, Words
from inbound.urls.resolve import resolve

_LARGEST_ICON = 48  # pixels
_LONGEST_POINTER = 2  # words, as are the next six
_LONGEST_PROMPT = 4
_LONGEST_LABEL = 8
_LONGEST_SHORT_NOTICE = 20
_LONGEST_NOTICE = 40
_SHORTEST_PARAGRAPH = 12
_LONGEST_FOOTER_PARAGRAPH = 70
_LONGEST_CAPTION = 300  # characters
_LONGEST_MASTHEAD = 12  # blocks
# What a block at the end says for being part of the footer. Any other counts its words against that.
_FOOTER_SIGN = 15

_APP_BUTTONS = Phrases("read in app, listen now, watch now, subscribed, listen in app, no images")
_ABOUT_ITSELF = Phrases("""
    free subscriber, paying subscriber, paid subscriber, on the free list, is free today, for subscribing to
    you're subscribed, you are subscribed, you subscribed, you signed up, you received this, receiving this
    subscribe for free, upgrade your subscription, to receive new posts, reader supported publication
    forwarded this, forwarded to you, if you are not the intended, erhalten diese e mail, vous recevez
""")
_SPONSOR_LABELS = Phrases("presented by, together with, supported by, sponsored by, in partnership with")
_VIEW_ON_SITE = re.compile(r"(?:view|read) (?:it |this )?on (?:blog|site|\S+\.\w+$)", re.IGNORECASE)
_PIXEL = re.compile(r"/(?:open|opens|o|wf/open|track\w*|pixel|beacon|imp|spacer)(?:[/.?]|$)|[?&]token=", re.I)
_LEGAL = re.compile(
    r"©|\(c\) ?\d{4}|[Cc]opyright|\b[A-Z]{2},? \d{5}\b|mailing address|\b(?:GmbH|Inc\.|LLC|Ltd)"
)


def trimmed(blocks: list[Block], mail: Mail) -> list[Block]:
    for block in blocks:
        block.spans = [kept for span in block.spans if (kept := _without_ornament(span))]
    blocks = [block for block in blocks if not _is_empty(block) or in_table(block)]
    blocks = blocks[: _footer_start(blocks, mail)]
    blocks = [block for block in blocks if in_table(block) or not _is_chrome(block, mail)]
    blocks = blocks[_masthead_end(blocks, mail) :]
    for block in blocks:
        block.spans = list(_disarmed(block, mail))
    # A rule is kept only between two pieces of text.
    runs = [list(run) for _, run in groupby(blocks, lambda block: block.tag == "hr")]
    inner = range(1, len(runs) - 1)
    return [
        block
        for index, run in enumerate(runs)
        for block in (run if run[0].tag != "hr" else run[: index in inner])
    ]


def _without_ornament(span: Span) -> Span | None:
    """Tracking pixels, spacers and icons go. An emoji that was sent as a picture becomes text again."""
    if span.picture is None:
        return span
    if 0 < len(span.text) <= 2 and not span.text.isascii() and not span.text.isalnum():
        return replace(span, picture=None)
    if span.shortest_side is None:
        return None if not span.text and _PIXEL.search(span.picture[:2000]) else span
    return span if span.shortest_side > _LARGEST_ICON else None


def _is_empty(block: Block) -> bool:
    return block.tag != "hr" and not block.text and all(span.picture is None for span in block.spans)


def _links(block: Block) -> list[list[Span]]:
    """The block's spans, with those of one link together, and those between two links."""
    return [list(spans) for _, spans in groupby(block.spans, lambda span: span.href)]


def _label(link: list[Span]) -> Words:
    return Words("".join(span.text for span in link))


def _acts(link: list[Span], mail: Mail) -> bool:
    href, label = (link[0].href or "").strip(), _label(link)
    if href in mail.list_unsubscribe or (
        label.count <= _LONGEST_PROMPT + _LONGEST_POINTER and ACTIONS.occurs_in(label)
    ):
        return True
    target = resolve(href)
    return target is not None and acts_for_reader(target)


def _disarmed(block: Block, mail: Mail) -> Iterator[Span]:
    """A link that acts keeps only its words. A "click here" acts if its sentence says so."""
    parts = _links(block)
    texts = ["", *("".join(span.text for span in part) for part in parts), ""]
    for before, part, after in zip(texts, parts, texts[2:], strict=False):
        if part[0].href is not None:
            sentence = Words(f"{before.rpartition('. ')[2][-100:]} {after.partition('. ')[0][:100]}")
            if (_label(part).count <= _LONGEST_POINTER and ACTIONS.occurs_in(sentence)) or _acts(part, mail):
                part = [replace(span, href=None) for span in part]
        yield from part


def _is_button(link: list[Span], mail: Mail) -> bool:
    label = _label(link)
    if label.count > _LONGEST_LABEL:
        return False
    prompted = label.count <= _LONGEST_PROMPT and (PROMPTS.opens(label) or HOUSEKEEPING.occurs_in(label))
    named = LABELS.is_all_of(label) or _APP_BUTTONS.is_all_of(label) or WEB_VERSION.occurs_in(label)
    return (
        named
        or prompted
        or bool(_VIEW_ON_SITE.match("".join(span.text for span in link).strip()))
        or _acts(link, mail)
    )


def _is_chrome(block: Block, mail: Mail) -> bool:
    """A row of buttons, or a short notice about the mail itself."""
    words, parts = Words(block.text), _links(block)
    links = [part for part in parts if part[0].href is not None]
    if block.tag == "pre" or not links or max(words.count, block.text.count(" ")) > _LONGEST_NOTICE:
        return False
    buttons = [link for link in links if _is_button(link, mail)]
    if not any(_label(part).count for part in parts if part[0].href is None):
        return len(buttons) * 2 >= len(links) and (block.tag == "p" or _acts(links[0], mail))
    if words.count <= _LONGEST_SHORT_NOTICE and (
        WEB_VERSION.occurs_in(words) or _VIEW_ON_SITE.match(block.text)
    ):
        return bool(buttons) or all(
            _label(link).count <= _LONGEST_POINTER or "://" in link[0].text for link in links
        )
    about_itself = ACTIONS.occurs_in(words) or (
        words.count < _LONGEST_SHORT_NOTICE and HOUSEKEEPING.occurs_in(words)
    )
    return about_itself and len(buttons) == len(links) and not block.containers


def _footer_start(blocks: list[Block], mail: Mail) -> int:
    """Where the signs of a footer, counted from the end, most outweigh the text among them."""
    body = body_size(blocks)
    totals = list(accumulate((_footer_weight(block, mail, body) for block in reversed(blocks)), initial=0.0))
    return len(blocks) - max(range(max(len(blocks), 1)), key=totals.__getitem__)


def _footer_weight(block: Block, mail: Mail, body: float) -> float:
    text = block.text
    count = max(len(text.split()), Words(text).count)
    if not text:
        return 0.1 if block.tag == "hr" or _is_chrome(block, mail) else -1
    look, words = block.spans[-1].look, Words(text)
    small = look.size < body - 1
    if block.tag == "p" and (count <= _LONGEST_FOOTER_PARAGRAPH or small):
        linked = any(span.href for span in block.spans)
        if (
            count <= _LONGEST_PROMPT
            and not linked
            and any(table.occurs_in(words) for table in (HOUSEKEEPING, PROMPTS))
        ):
            return 1  # "Follow us", over icons that are gone
        if (
            _ABOUT_ITSELF.occurs_in(words)
            or _is_chrome(block, mail)
            or any(address in text.lower() for address in mail.reader_addresses)
        ):
            return _FOOTER_SIGN
        if (small or linked or count <= _SHORTEST_PARAGRAPH) and (
            ACTIONS.occurs_in(words) or _LEGAL.search(text)
        ):
            return _FOOTER_SIGN
        if (small or look.region == "footer") and (HOUSEKEEPING.occurs_in(words) or POLLS.occurs_in(words)):
            return _FOOTER_SIGN / 3
        if (
            look.region in ("footer", "social")
            and count <= _LONGEST_NOTICE
            and (small or count < _LONGEST_LABEL)
        ):
            return 1
    return -count / 3 if small else -count * 2 - _FOOTER_SIGN * (block.tag != "p")


def _masthead_end(blocks: list[Block], mail: Mail) -> int:
    """Logos, the publication's name, the date and a menu, up to the title or the first words of its own."""
    names = {Words(name or "").text for name in (mail.publication, mail.sender and mail.sender.name)}
    title = Words(mail.subject or "").text
    pictures_matter = sum(len(block.text) for block in blocks) < _LONGEST_CAPTION  # as in a comic
    for index, block in enumerate(blocks[:_LONGEST_MASTHEAD]):
        words = Words(block.text)
        dated = words.count <= _LONGEST_LABEL and block.tag == "p" and re.search(r"\b20\d\d\b", block.text)
        menu = (
            sum(link[0].href is not None for link in _links(block)) > 2 and words.count < _SHORTEST_PARAGRAPH
        )
        pictures = [span.picture for span in block.spans if span.picture is not None]
        if any(pictures_matter or picture.startswith("cid:") for picture in pictures):
            return index
        named = words.text in names or _SPONSOR_LABELS.is_all_of(words)
        if words.count and (words.text == title or not (named or dated or menu)):
            return index
    return 0
