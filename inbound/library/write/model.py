"""The values that the library is written from."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from inbound.extract.account import Action
from inbound.extract.model import Kind, Link
from inbound.mail.model import Mail
from inbound.trust.model import Authentication, Judgement, Result, Verdict

# Raise it in a release that reads mail better. Status then offers `inbound reprocess`.
READING_VERSION = 1


@dataclass(frozen=True)  # with slots it would be slow to pickle
class Contents:
    """What was found in a mail's body."""

    links: tuple[Link, ...] = ()
    reading_minutes: int | None = None  # set if the first link is the issue itself
    confirmation_links: tuple[Action, ...] = ()
    account: bool = False
    unsubscribe_url: str | None = None


@dataclass(frozen=True, slots=True)
class Arrival:
    fingerprint: bytes
    mail: Mail  # without its bodies
    contents: Contents
    received_at: datetime
    imported: bool
    authentication: Authentication
    judgement: Judgement


@dataclass(frozen=True, slots=True)
class StoredMail:
    """What a row of `newsletters` means for its links and events."""

    id: int
    publication_id: int | None
    received_at: datetime
    subject: str | None
    sender_address: str | None
    forwarded: bool
    forwarded_by: str | None  # None too for a forward that has no From
    reader_addresses: list[str]
    verdict: Verdict
    reasons: list[str]
    dmarc: Result
    imported: bool
    account: bool
    muted: bool = False
    allowed: bool = False

    @property
    def writer(self) -> str | None:
        """Who answers for it. Anyone can write a forward that names any sender."""
        return self.forwarded_by if self.forwarded else self.sender_address

    @property
    def withheld(self) -> bool:
        return self.muted or self.verdict == "held"


class Appearance(NamedTuple):
    """What one mail says of one link."""

    newsletter_id: int
    position: int | None  # None where an earlier release did not keep this mail's words
    url_hash: bytes
    url: str
    site: str | None
    kind: Kind
    title: str | None
    summary: str | None
    place: str
    reading_minutes: int | None  # set if the link is this issue itself
    author_id: int | None = None
    byline: str | None = None
    handle: str | None = None
    author_key: str | None = None
    author_domain: str | None = None
    found_kind: Kind | None = None  # where learning has changed it


def appearances_of(newsletter_id: int, contents: Contents) -> list[Appearance]:
    found: dict[bytes, Appearance] = {}
    for position, link in enumerate(contents.links):
        author = link.author
        appearance = Appearance(
            newsletter_id,
            position,
            link.url_hash,
            link.url or f"/mail/{newsletter_id}",  # an issue that is not on the web is read here
            link.site,
            link.kind,
            link.title,
            link.summary,
            link.place,
            None if position else contents.reading_minutes,
            *(
                (_author_id(author.key), author.name, author.handle, author.key, author.domain)
                if author
                else ()
            ),
        )
        found.setdefault(link.url_hash, appearance)
    return list(found.values())


def _author_id(key: str) -> int:
    """53 bits, which every JSON reader keeps whole."""
    return int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) >> 11
