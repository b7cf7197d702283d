"""A message as it was signed: undecoded, and not repaired as the MIME parser would repair it."""

import re
from dataclasses import dataclass
from itertools import islice

from inbound.mail.headers import mailbox

MAX_FROM_LENGTH = 2000

_FIRST_FIELD = re.compile(rb"[^\s\xef\xbb\xbf]|\Z")  # after any byte-order mark and blank lines
_BLANK_LINE = re.compile(rb"\n\r*+\n")
_VALUE = rb"([^\n]*+(?:\n[ \t][^\n]*+)*+)"
_FIELD = re.compile(rb"\n([!-9;-~]++[ \t]*+):" + _VALUE)
_FROM = re.compile(rb"\n(?i:from)[ \t]*+:" + _VALUE)
_RECEIVED = re.compile(rb"\n(?i:received)[ \t]*+:" + _VALUE)

_QUOTED_OR_COMMENT = re.compile(rb'"(?:[^"\\]|\\.)*+"|\([^()]*+\)')
_SECOND_ADDRESS = re.compile(rb"@[^@,;]*+[,;][^@]*+@|@[^@<>]*+>[^@]*+@")


@dataclass(frozen=True, slots=True)
class RawMessage:
    """`head` starts with a line feed, so that every field follows one."""

    raw: bytes
    head: bytes
    body_start: int

    @classmethod
    def split(cls, raw: bytes) -> "RawMessage":
        start = next(_FIRST_FIELD.finditer(raw)).start()
        blank = _BLANK_LINE.search(raw, start)
        head_end, body_start = blank.span() if blank else (len(raw), len(raw))
        return cls(raw, b"\n" + raw[start:head_end], body_start)

    def body(self) -> bytes:
        return self.raw[self.body_start :]

    def fields(self) -> list[tuple[bytes, bytes]]:
        """Names and values with the CRLF line ends of the wire. A pipe's `From ` line is no field."""
        return [
            (name, value.replace(b"\r\n", b"\n").removesuffix(b"\r").replace(b"\n", b"\r\n") + b"\r\n")
            for name, value in _FIELD.findall(self.head)
        ]

    def topmost_received(self) -> bytes | None:
        found = _RECEIVED.search(self.head)
        return found[1] if found else None

    def has_from(self) -> bool:
        return _FROM.search(self.head) is not None

    def from_address(self) -> str | None:
        """The sender in lower case, if there is one From field and it names one address."""
        values = [found[1] for found in islice(_FROM.finditer(self.head), 2)]
        if len(values) != 1 or len(values[0]) > MAX_FROM_LENGTH:
            return None
        value = values[0].translate(None, b"\r\n\0").strip()
        if value.count(b"@") > 1 and _SECOND_ADDRESS.search(_QUOTED_OR_COMMENT.sub(b"", value)):
            return None
        # Read by the code that reads it for display, so that the address checked is the address shown.
        sender = mailbox(value.decode("latin-1"))
        return sender.address if sender else None
