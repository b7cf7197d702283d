"""Writing an Atom document (RFC 4287)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from xml.etree.ElementTree import Element, SubElement, tostring

# XML 1.0 cannot hold these, escaped or not.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NEVER = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    title: str
    url: str
    updated: datetime
    author: str | None
    html: str


def atom_feed(feed_id: str, title: str, home: str, address: str, entries: Sequence[Entry]) -> bytes:
    feed = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _describe(
        feed, feed_id, title, home, max((entry.updated for entry in entries), default=_NEVER), "inbound"
    )
    SubElement(feed, "link", rel="self", href=address)
    for entry in entries:
        element = SubElement(feed, "entry")
        _describe(element, entry.id, entry.title, entry.url, entry.updated, entry.author)
        if entry.html:
            SubElement(element, "content", type="html").text = entry.html
    document = '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(feed, encoding="unicode")
    return _FORBIDDEN.sub(" ", document).encode()


def _describe(
    element: Element, urn: str, title: str, url: str, updated: datetime, author: str | None
) -> None:
    SubElement(element, "id").text = urn
    SubElement(element, "title", type="text").text = title
    SubElement(element, "link", rel="alternate", href=url)
    SubElement(element, "updated").text = updated.isoformat(timespec="seconds")
    if author:
        SubElement(SubElement(element, "author"), "name").text = author
