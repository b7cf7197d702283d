"""The identity of a message: the same by every route that it can travel."""

import codecs
import hashlib
import re

_IDENTIFYING = (b"from", b"to", b"date", b"subject", b"message-id")
# "From sender Fri Jan  1 09:00:00 2027", and not prose that starts with the same word.
_PIPE_LINES = re.compile(
    rb"\s*+(?:>?From (?![ \t]*+:)(?:[^\n]*?\d:\d\d[^\n]*+\n?|[^\n]*+\n(?=[!-9;-~]++:)))*+"
)
_HEADER_BLOCK = re.compile(rb"(?:[!-9;-~]++[ \t]*+:[^\n]*+\n?(?:[ \t][^\n]*+\n?)*+)*+")
_IDENTIFYING_HEADER = re.compile(
    rb"^(%b)[ \t]*+:([^\n]*+(?:\n[ \t][^\n]*+)*+)" % b"|".join(_IDENTIFYING), re.IGNORECASE | re.MULTILINE
)
_MBOX_QUOTING = re.compile(rb"\n>++From ")


def fingerprint(raw: bytes) -> bytes | None:
    """SHA-256 of the identifying headers and the body, or None if there is no message."""
    # Dropping every CR also undoes the doubled ones that a careless conversion leaves.
    message = raw.removeprefix(codecs.BOM_UTF8).replace(b"\r", b"" if b"\n" in raw else b"\n")
    start = _end_of(_PIPE_LINES, message, 0)
    # The body starts at the first line that is no header, so no text is ever left out of the hash.
    body_start = _end_of(_HEADER_BLOCK, message, start)
    headers = _IDENTIFYING_HEADER.findall(message, start, body_start)
    body = message[body_start:].strip(b"\n")
    if not headers:
        # Nothing else tells two such messages apart, so their other headers count.
        body = message[start:].strip()
        if not body:
            return None
    if b">From " in body:
        body = _MBOX_QUOTING.sub(b"\nFrom ", b"\n" + body)[1:]

    digest = hashlib.sha256()
    for line in sorted(name.lower() + b":" + b" ".join(value.split()) for name, value in headers):
        digest.update(line + b"\n")
    digest.update(b"\n")
    digest.update(body)
    return digest.digest()


def _end_of(pattern: re.Pattern[bytes], message: bytes, start: int) -> int:
    match = pattern.match(message, start)
    return match.end() if match else start
