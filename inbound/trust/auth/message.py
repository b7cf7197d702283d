"""A message as it was signed: undecoded, and not repaired as the MIME parser would repair it."""

import re
from dataclasses import dataclass

from inbound.mail import headers

MAX_FROM_LENGTH = 2000

_QUOTED_OR_COMMENT = re.compile(rb'"(?:[^"\\]|\\.)*+"|\([^()]*+\)')
_SECOND_ADDRESS = re.compile(rb"@[^@,;]*+[,;][^@]*+@|@[^@<>]*+>[^@]*+@")


@dataclass(frozen=True, slots=True)
class RawMessage:
    raw: bytes
    header: headers.Header

    @classmethod
    def split(cls, raw: bytes) -> "RawMessage":
        raw = headers.with_line_feeds(raw)  # as the MIME parser does, so that both see the same From
        return cls(raw, headers.split(raw))

    def body(self) -> bytes:
        return self.raw[self.header.body_start :]

    def fields(self) -> list[tuple[bytes, bytes]]:
        """Names and values with the CRLF line ends of the wire. A pipe's `From ` line is no field."""
        return [
            (name, value.replace(b"\r\n", b"\n").removesuffix(b"\r").replace(b"\n", b"\r\n") + b"\r\n")
            for name, value in self.header.fields
        ]

    def from_address(self) -> str | None:
        """The sender in lower case, if there is one From field and it names one address."""
        values = self.header.all("from")
        if len(values) != 1 or len(values[0]) > MAX_FROM_LENGTH:
            return None
        value = values[0].translate(None, b"\r\n\0").strip()
        if value.count(b"@") > 1 and _SECOND_ADDRESS.search(_QUOTED_OR_COMMENT.sub(b"", value)):
            return None
        # Read by the code that reads it for display, so that the address checked is the address shown.
        sender = headers.mailbox(value.decode("latin-1"))
        return sender.address if sender else None
