"""Links that are not for reading: buttons, notices about the mail, and links that act for the reader."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from inbound.extract.chrome.addresses import acts_for_reader
from inbound.extract.chrome.words import ACTIONS, HOUSEKEEPING, LABELS, PROMPTS, WEB_VERSION
from inbound.mail.body.blocks import Block, Span
from inbound.mail.model import Mail
from inbound.text.phrases import Phrases, Words
from inbound.urls.resolve import resolve

_LONGEST_POINTER = 2  # words, as are the next four
LONGEST_PROMPT = 4
LONGEST_LABEL = 8
_LONGEST_SHORT_NOTICE = 20
LONGEST_NOTICE = 40

_APP_BUTTONS = Phrases("read in app, listen, listen now, watch now, subscribed, listen in app, no images")
ABOUT_ITSELF = Phrases("""
    free subscriber, paying subscriber, paid subscriber, on the free list, is free today, for subscribing to
    you're subscribed, you are subscribed, you subscribed, you signed up, you received this, receiving this
    subscribe for free, upgrade your subscription, to receive new posts, reader supported publication
    forwarded this, forwarded to you, if you are not the intended, erhalten diese e mail, vous recevez
    by firefox relay, duckduckgo removed, duckduckgo did not detect
    your email program, your email client, to continue receiving, your spam folder, primary tab, primary inbox
    your referral, your unique link, read and listen
""")
_VIEW_ON_SITE = re.compile(r"(?:view|read) (?:it |this (?:\w+ )?)?on(?:line| blog| site| \S+\.\w+$)", re.I)


def by_link(block: Block) -> list[list[Span]]:
    """The block's spans, with those of one link together, and those between two links."""
    return [list(spans) for _, spans in groupby(block.spans, lambda span: span.href)]


def _label(link: list[Span]) -> Words:
    return Words("".join(span.text for span in link))


def _acts(link: list[Span], mail: Mail) -> bool:
    href, label = (link[0].href or "").strip(), _label(link)
    if href in mail.list_unsubscribe or (
        label.count <= LONGEST_PROMPT + _LONGEST_POINTER and ACTIONS.occurs_in(label)
    ):
        return True
    target = resolve(href)
    return target is not None and acts_for_reader(target)


def without_acting_links(block: Block, mail: Mail) -> Iterator[Span]:
    """An unsubscribe link or the like keeps only its words. For "click here", its sentence tells."""
    parts = by_link(block)
    texts = ["", *("".join(span.text for span in part) for part in parts), ""]
    for before, part, after in zip(texts, parts, texts[2:], strict=False):
        if part[0].href is not None:
            sentence = Words(f"{before.rpartition('. ')[2][-100:]} {after.partition('. ')[0][:100]}")
            if (_label(part).count <= _LONGEST_POINTER and ACTIONS.occurs_in(sentence)) or _acts(part, mail):
                part = [replace(span, href=None) for span in part]
        yield from part


def _is_button(link: list[Span], mail: Mail) -> bool:
    label = _label(link)
    if label.count > LONGEST_LABEL:
        return False
    prompted = label.count <= LONGEST_PROMPT and (PROMPTS.opens(label) or HOUSEKEEPING.occurs_in(label))
    named = LABELS.is_all_of(label) or _APP_BUTTONS.is_all_of(label) or WEB_VERSION.occurs_in(label)
    return (
        named
        or prompted
        or bool(_VIEW_ON_SITE.match("".join(span.text for span in link).strip()))
        or _acts(link, mail)
    )


def is_chrome(block: Block, mail: Mail) -> bool:
    """A row of buttons, or a short notice about the mail itself."""
    words, parts = Words(block.text), by_link(block)
    links = [part for part in parts if part[0].href is not None]
    if block.tag == "pre" or not links or max(words.count, block.text.count(" ")) > LONGEST_NOTICE:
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
