"""Writing an Atom document (RFC 4287)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from xml.etree.ElementTree import Element, SubElement, tostring

# XML 1.0 cannot hold these, escaped or not.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Entry:
    id: str
    title: str
    url: str
    updated: datetime
    author: str | None
    html: str
    footer: str
    text_in: int | None  # the mail whose whole text may take the place of `html`

    @cached_property
    def size(self) -> int:
        """In bytes, as written."""
        return len(tostring(_element(self), encoding="unicode").encode())


def atom_feed(feed_id: str, title: str, home: str, address: str, entries: Sequence[Entry]) -> bytes:
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _describe(
        feed, feed_id, title, home, max((entry.updated for entry in entries), default=_EPOCH), "inbound"
    )
    SubElement(feed, "link", rel="self", href=address)
    feed.extend(map(_element, entries))
    return as_document(feed)


def as_document(root: Element) -> bytes:
    document = '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode")
    return _FORBIDDEN.sub(" ", document).encode()


def _element(entry: Entry) -> Element:
    element = Element("entry")
    _describe(element, entry.id, entry.title, entry.url, entry.updated, entry.author)
    if content := entry.html + entry.footer:
        SubElement(element, "content", type="html").text = content
    return element


def _describe(
    element: Element, urn: str, title: str, url: str, updated: datetime, author: str | None
) -> None:
    SubElement(element, "id").text = urn
    SubElement(element, "title", type="text").text = title
    SubElement(element, "link", rel="alternate", href=url)
    SubElement(element, "updated").text = updated.isoformat(timespec="seconds")
    if author:
        SubElement(SubElement(element, "author"), "name").text = author
