"""What is known of one message."""

import re
from dataclasses import dataclass
from datetime import datetime

# A larger mail is committed and read by itself, to bound memory, and not read while the reader waits.
LARGE_MAIL_BYTES = 512 * 1024

# "Ann from Tide Notes", "Ann Lee @ Tide Notes"; but not "Notes from Underground".
_WRITER_FROM = re.compile(
    r"(?!(?i:the|an?|news|notes?|letters?|dispatch(?:es)?|postcards?|updates?|views?|tales|stories|lessons|live"
    r"|voices|thoughts|reports?|greetings|hello|scenes|work|made|far)\b)"
    r"(?:[^\s@|:]+ ){1,3}(?:from|at(?= \S+ )|@|via|von der|vom|från) (\S.+)"
)


@dataclass(frozen=True, slots=True)
class Envelope:
    """What the entrance saw of the delivery. `sender` is "" for the null sender and None when unknown."""

    sender: str | None = None
    recipient: str | None = None
    client_ip: str | None = None
    helo: str | None = None
    received_at: datetime | None = None  # when the mail reached the reader's own server or mailbox


@dataclass(frozen=True)  # with slots it would be slow to pickle
class Address:
    name: str | None
    address: str


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str | None
    media_type: str  # as its sender declares it
    content: bytes
    content_id: str  # by which the text refers to a picture, or ""


@dataclass(frozen=True)  # with slots it would be slow to pickle
class Mail:
    """A decoded message, free of NUL and lone surrogates. A forward describes the original."""

    subject: str | None = None
    sender: Address | None = None
    recipient: str | None = None
    date: datetime | None = None
    list_id: str | None = None
    list_unsubscribe: tuple[str, ...] = ()
    html: str | None = None
    text: str | None = None
    forwarded: bool = False  # by a person or an alias service, so `sender` is only a claim
    list_name: str | None = None  # the words before the List-Id, unless a machine made them up
    list_pages: tuple[str, ...] = ()  # where its List-* fields send a reader to join, leave or get help
    bulk: bool = False  # it has a List-* field, or says that it is bulk mail
    discussion: bool = False  # readers post to the list, so the sender is only the latest of them
    post_url: str | None = None  # where its header says that this issue is on the web
    reader_addresses: tuple[str, ...] = ()  # all that it was sent to, on every leg of its way

    @property
    def publication(self) -> str | None:
        """The name that this mail gives its publication."""
        if self.list_name:
            return self.list_name
        if self.discussion and self.list_id:
            return self.list_id
        name = self.sender.name if self.sender else None
        written_by = _WRITER_FROM.fullmatch(name or "")
        return written_by[1] if written_by else name
