"""What is known of one message."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True, slots=True)
class Envelope:
    """What the entrance saw of the delivery. `sender` is "" for the null sender and None when unknown."""

    sender: str | None = None
    recipient: str | None = None
    client_ip: str | None = None
    helo: str | None = None


@dataclass(frozen=True)  # with slots it would be slow to pickle
class Address:
    name: str | None
    address: str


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
    forwarded: bool = False
