"""The mbox format. It is split in memory bounded by the size limit, whatever the file holds."""

import io
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

# Our own export. The mail in it was wanted once already, so an import takes all of it.
EXPORTED = b"From export@inbound.invalid "

_DATE = rb"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? +(?:[A-Z][a-z]{2} +\d\d?(?: \d{4})?|\d\d? [A-Z][a-z]{2} \d{4})"
_SENDER = rb"(?:-|MAILER-DAEMON|[^\s@]{1,64}@\S{1,255})"
_FORMS = (
    rb"[^\n]{0,320}?%b +\d\d?:\d\d[^\n]{0,60}" % _DATE,
    rb"%b [^\n]{0,40}?\d:\d\d:\d\d[^\n]{0,60}" % _SENDER,  # with the date in another form or language
    rb"%b? {0,2}\r?" % _SENDER,
)
# Not every writer escapes the body lines that start with "From ", so a separator must look like one.
_SEPARATOR = re.compile(
    rb"\n(?:From (?:%b)\n(?=[!-9;-~]{1,100}:)|%b[^\n]{0,60}\n)" % (b"|".join(_FORMS), re.escape(EXPORTED))
)
_LONGEST_SEPARATOR = 1024
_ESCAPED = re.compile(rb"\n>(?=>*+From )")
_TO_ESCAPE = re.compile(rb"\n(?=>*+From )")


def is_mbox(start: bytes) -> bool:
    return bool(_SEPARATOR.match(b"\n" + start))


def as_exported(raw: bytes, received_at: datetime) -> bytes:
    """One message as `split_mbox` and other readers of mboxrd give it back."""
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    if raw.startswith((b"From ", b">From ")):
        raw = raw.partition(b"\n")[2]  # a pipe's own separator
    separator = EXPORTED + received_at.astimezone(UTC).ctime().encode()
    return b"%b\n%b\n\n" % (separator, _TO_ESCAPE.sub(b"\n>", raw).removesuffix(b"\n"))


def split_mbox(blocks: Iterable[bytes], keep: int) -> Iterator[bytes]:
    """Each message. Of one longer than `keep`, only a part that is still longer than that."""
    most = keep * 6 // 5 + 8  # escapes and the blank line at the end do not count towards the size
    message = io.BytesIO()  # which, unlike a bytearray, gives its bytes without a copy
    for piece in _pieces(blocks):
        if piece is not None:
            message.write(piece[: most - message.tell()])
            continue
        raw, message = message.getvalue(), io.BytesIO()
        if len(raw) < most:
            raw = _without_blank_line(_ESCAPED.sub(b"\n", raw))
        if raw != b"\n":  # which is all that comes before the first separator
            yield raw


def _pieces(blocks: Iterable[bytes]) -> Iterator[bytes | None]:
    """The text between separators, with None for each separator and for the end."""
    pending = b"\n"
    for block in blocks:
        pending += block
        start = 0
        for separator in _SEPARATOR.finditer(pending):
            yield pending[start : separator.start() + 1]
            yield None
            start = separator.end()
        # The end is held back: a separator may lie across two blocks.
        held = max(start, len(pending) - _LONGEST_SEPARATOR)
        yield pending[start:held]
        pending = pending[held:]
    yield pending
    yield None


def _without_blank_line(raw: bytes) -> bytes:
    return raw[:-2] if raw.endswith(b"\n\r\n") else raw[:-1] if raw.endswith(b"\n\n") else raw
