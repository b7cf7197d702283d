"""What a reader of the library gets."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from inbound.extract.model import Kind
from inbound.trust.model import Result, Verdict

Status = Literal["awaiting", "liked", "discarded", "discarded_after_review", "saved", "archived"]
Factor = Literal[
    "meaning", "keywords", "site", "author", "publication", "interests", "publications", "recency", "earlier"
]


@dataclass(frozen=True, slots=True)
class Reason:
    """The points of a link's reasons add up to its score, less the neutral 5."""

    factor: Factor
    points: float
    text: str


@dataclass(frozen=True, slots=True)
class LinkAuthor:
    id: int
    name: str | None
    handle: str | None
    domain: str | None


@dataclass(frozen=True, slots=True)
class Source:
    """A newsletter that carried a link."""

    id: int
    subject: str | None
    publication_id: int | None
    publication: str | None


@dataclass(frozen=True, slots=True)
class OtherLink:
    """Another link that tells the same story."""

    id: int
    url: str
    site: str | None
    title: str | None
    publication: str | None


@dataclass(frozen=True, slots=True)
class StoredLink:
    id: int
    url: str
    site: str | None
    title: str | None
    summary: str | None
    kind: Kind
    status: Status
    score: float
    first_seen: datetime
    last_seen: datetime
    decided_at: datetime | None
    added_at: datetime
    story_id: int
    text_in: int | None  # the mail that holds its whole text
    reading_minutes: int | None
    author: LinkAuthor | None
    newsletters: list[Source]  # the latest few
    others: list[OtherLink]
    reasons: list[Reason]


@dataclass(frozen=True, slots=True)
class Auth:
    spf: Result
    dkim: Result
    dmarc: Result


@dataclass(frozen=True, slots=True)
class Newsletter:
    id: int
    subject: str | None
    sender_name: str | None
    sender_address: str | None
    recipient: str | None
    reader_addresses: list[str]  # all that it was sent to, on every leg of its way
    publication_id: int | None
    publication: str | None
    sent_at: datetime | None
    received_at: datetime
    imported: bool
    forwarded: bool
    forwarded_by: str | None  # for a forward, `auth` speaks of this address and not of the sender
    verdict: Verdict
    reasons: list[str]
    released_at: datetime | None
    muted: bool
    link_count: int
    account: bool  # a password reset, sign-in code or the like, which only the Mail view shows
    entry_id: int | None  # the link that is this issue itself
    auth: Auth
