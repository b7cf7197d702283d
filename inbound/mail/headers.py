"""The one parser of a header, and the values of its fields. A bad value costs only itself."""

import re
import sys
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import parsedate_to_datetime

from inbound.mail.body.document import single_spaced
from inbound.mail.decoding import to_text
from inbound.mail.model import Address

MAX_HEADER_BYTES = 512 * 1024
MAX_FIELD_BYTES = 16_384

# A byte-order mark, blank lines, and "From sender Fri Jan  1 09:00:00 2027", but not prose that starts so.
_LEAD = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:>?From (?![ \t]*+:)(?:[^\n]*?\d:\d\d[^\n]*+\n?|[^\n]*+\n(?=[!-9;-~]++:)))*+"
)
_FIRST_FIELD = re.compile(rb"[!-9;=?-~]{1,200}[ \t]*:(?!//)")
_FIELD = re.compile(rb"^([!-9;-~]++[ \t]*+):(.*+(?:\n[ \t].*+)*+)\n?", re.MULTILINE)
_UNBROKEN_FIELDS = re.compile(rb"(?:[!-9;-~]++[ \t]*+:.*+(?:\n[ \t].*+)*+\n?)*+")
_BLANK_LINE = re.compile(rb"\n\r*+\n")
_LINE_END = re.compile(rb"(?:\r*+\n)?")
_ADDRESS = r"[^\s<>()\[\],;:\"@]{1,128}@[^\s<>()\[\],;:\"@]{1,255}"
_BRACKETED_ADDRESS = re.compile(rf"[<\[]\s?(?:mailto:)?({_ADDRESS})\s?[>\]<]")
_BARE_ADDRESS = re.compile(rf"(?<![^\s<(,;:\"])({_ADDRESS})(?:\s?\(([^()]*)\))?")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_ESCAPED = re.compile(r"\\(.)")
_BRACKETED = re.compile(r"<([^<>]+)>")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_MACHINE_MADE = re.compile(r"[0-9a-f]{12}|\d{5}|^[\w-]+(?:[.@][\w-]+){2,}$")
_EARLIEST = datetime(1980, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Header:
    fields: list[tuple[bytes, bytes]]  # names and values as they were sent, folds included
    start: int
    body_start: int
    _values: dict[bytes, list[bytes]]

    def all(self, name: str) -> list[bytes]:
        """The values, as they were sent, of the fields with this lower-case name."""
        return self._values.get(name.encode(), [])

    def get(self, name: str) -> str:
        """The first such value or "": unfolded, and with one character for each byte."""
        values = self.all(name)
        return (
            values[0][:MAX_FIELD_BYTES].translate(None, b"\r\n\0").strip().decode("latin-1") if values else ""
        )


def with_line_feeds(raw: bytes) -> bytes:
    """Classic Mac OS ended lines with CR alone. A relay may have put its own lines above those."""
    blank = _BLANK_LINE.search(raw, 0, MAX_FIELD_BYTES)
    opening = raw[: blank.end() if blank else MAX_FIELD_BYTES]
    if b"\r\r" not in opening.replace(b"\r\r\n", b"") and b"\n" in opening:
        return raw
    return raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def split(raw: bytes, start: int = 0, end: int = sys.maxsize, *, strict: bool = False) -> Header:
    """The header of a message, or of its part at `start`. No more than `MAX_HEADER_BYTES` of it are read.

    It ends at a blank line, and lines that are no field are skipped. If `strict`, it ends at those too.
    """
    end = min(end, len(raw))
    if start == 0:
        start = _end_of(_LEAD, raw, 0, end)
    if strict:
        body_start = _end_of(_UNBROKEN_FIELDS, raw, start, min(end, start + MAX_HEADER_BYTES))
    elif _FIRST_FIELD.match(raw, start, end):
        blank = _BLANK_LINE.search(raw, start, end)
        body_start = blank.end() if blank else end
    else:
        body_start = _end_of(_LINE_END, raw, start, end)
    fields = _FIELD.findall(raw[start : min(body_start, start + MAX_HEADER_BYTES)])
    values: dict[bytes, list[bytes]] = {}
    for name, value in fields:
        values.setdefault(name.rstrip().lower(), []).append(value)
    return Header(fields, start, body_start, values)


def _end_of(pattern: re.Pattern[bytes], raw: bytes, start: int, end: int) -> int:
    found = pattern.match(raw, start, end)
    return found.end() if found else start


def text(value: str) -> str | None:
    """A value in raw UTF-8 or encoded words, as one line."""
    if value.isascii() and "=?" not in value:
        return one_line(value)
    try:
        words = decode_header(value) if "=?" in value else [(value, None)]
    except HeaderParseError:
        words = [(value, None)]
    decoded = "".join(
        to_text(word.encode("latin-1") if isinstance(word, str) else word, label and label.partition("*")[0])
        for word, label in words
    )
    return one_line(decoded)


def one_line(value: str) -> str | None:
    return single_spaced(value if value.isprintable() else _CONTROLS.sub(" ", value)) or None


def mailbox(value: str) -> Address | None:
    """The first mailbox of a field. Split before decoding, so that a name cannot pose as the address."""
    if not value:
        return None
    found = split_mailbox(to_text(value.encode("latin-1"), None))
    if found is None:  # some senders encode the whole field
        return split_mailbox(text(value) or "")
    name = text(found.name.encode().decode("latin-1")) if found.name else None
    return Address(name, found.address)


def split_mailbox(line: str) -> Address | None:
    line = one_line(line[:2000]) or ""
    unquoted = _QUOTED.sub(lambda match: " " * len(match[0]), line)
    if match := _BRACKETED_ADDRESS.search(unquoted):
        name = line[: match.start()]
    elif match := _BARE_ADDRESS.search(unquoted):
        name = match[2] or ""
    else:
        return None
    name = _ESCAPED.sub(lambda escape: escape[1], name.strip(' "'))
    return Address(name or None, match[1].lower())


def date(value: str) -> datetime | None:
    try:
        return plausible(parsedate_to_datetime(value))
    except (ValueError, OverflowError, IndexError):
        return None


def plausible(moment: datetime) -> datetime | None:
    """In UTC, which is also the zone of a time that names none. None if no mail can have been sent then."""
    moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return moment.astimezone(UTC) if _EARLIEST <= moment <= datetime.now(UTC) + timedelta(days=366) else None


def list_id(value: str) -> str | None:
    line = text(value) or ""
    found = _BRACKETED.findall(line)
    return (found[-1] if found else line).strip().lower()[:255] or None


def list_name(value: str) -> str | None:
    name, bracket, _ = (text(value) or "").rpartition("<")
    name = name.strip(' "')
    return name if bracket and any(map(str.isalpha, name)) and not _MACHINE_MADE.search(name) else None


def list_urls(value: str) -> tuple[str, ...]:
    if not value:
        return ()
    line = text(value) or ""
    urls = (url.replace(" ", "") for url in _BRACKETED.findall(line) or line.split(","))
    return tuple(url for url in urls if url.lower().startswith(("https://", "http://", "mailto:")))
