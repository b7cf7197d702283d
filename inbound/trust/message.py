"""A message as it was signed: undecoded, and not repaired as the MIME parser would repair it."""

import codecs
import re
from dataclasses import dataclass
from itertools import islice

MAX_FROM_LENGTH = 4096

_BLANK_LINE = re.compile(rb"\n\r?\n")
_VALUE = rb"([^\n]*+(?:\n[ \t][^\n]*+)*+)"
_FIELD = re.compile(rb"\n([!-9;-~]++[ \t]*+):" + _VALUE)
_FROM = re.compile(rb"\n(?i:from)[ \t]*+:" + _VALUE)
_RECEIVED = re.compile(rb"\n(?i:received)[ \t]*+:" + _VALUE)

_QUOTED_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"(?!@)|\((?:[^()\\]|\\.|\([^()]*+\))*+\)')
_ANGLE_ADDRESS = re.compile(r"<([^<>]*+)>")
_ADDRESS = re.compile(r'(?:"[^"]*+"|[^\s"@<>]++)@[^\s"@<>]++')
_LIST_SEPARATOR = re.compile("[,;]")


@dataclass(frozen=True, slots=True)
class RawMessage:
    """`head` starts with a line feed, so that every field follows one."""

    raw: bytes
    head: bytes
    body_start: int

    @classmethod
    def split(cls, raw: bytes) -> "RawMessage":
        blank = _BLANK_LINE.search(raw)
        head_end, body_start = blank.span() if blank else (len(raw), len(raw))
        return cls(raw, b"\n" + raw[:head_end].removeprefix(codecs.BOM_UTF8), body_start)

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

    def from_address(self) -> str | None:
        """The sender in lower case, if there is one From field and it names one address."""
        values = [found[1] for found in islice(_FROM.finditer(self.head), 2)]
        if len(values) != 1 or len(values[0]) > MAX_FROM_LENGTH:
            return None
        mailboxes = _QUOTED_OR_COMMENT.sub("", values[0].decode(errors="replace").lower())
        addresses = {
            candidate.strip().removesuffix(".")
            for mailbox in _LIST_SEPARATOR.split(mailboxes)
            for candidate in _ANGLE_ADDRESS.findall(mailbox) or [mailbox]
            if "@" in candidate
        }
        if len(addresses) != 1:
            return None
        address = addresses.pop()
        return address if address.isprintable() and _ADDRESS.fullmatch(address) else None
