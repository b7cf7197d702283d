"""Finds the stories in a mail."""

from dataclasses import dataclass

from inbound.extract.authors import attribute
from inbound.extract.model import Link
from inbound.extract.urls import resolve
from inbound.mail.document import Document
from inbound.mail.model import Mail


@dataclass(frozen=True, slots=True)
class Ruling:
    href: str
    text: str
    kept: bool
    reason: str


def extract_links(mail: Mail, document: Document) -> list[Link]:
    links: dict[bytes, Link] = {}
    for anchor in document.anchors:
        target = resolve(anchor.href)
        if target and anchor.text and anchor.look.region != "footer" and "unsubscribe" not in target.url:
            author = attribute(target, None)
            link = Link(
                target.url,
                target.url_hash,
                anchor.href,
                target.site,
                "article",
                anchor.text[:300],
                None,
                author,
            )
            links.setdefault(target.url_hash, link)
    return list(links.values())


def explain(mail: Mail, document: Document) -> list[Ruling]:
    kept = {link.href for link in extract_links(mail, document)}
    return [
        Ruling(a.href, a.text, a.href in kept, "article" if a.href in kept else "chrome")
        for a in document.anchors
    ]
