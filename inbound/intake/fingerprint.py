"""The identity of a message: the same by every route that it can travel."""

import hashlib
import re

from inbound.mail import headers

_IDENTIFYING = ("from", "to", "date", "subject", "message-id")
_MBOX_QUOTING = re.compile(rb"\n>++From ")


def fingerprint(raw: bytes) -> bytes | None:
    """SHA-256 of the identifying headers and the body, or None if there is no message."""
    # Dropping every CR also undoes the doubled ones that a careless conversion leaves.
    message = raw.replace(b"\r", b"" if b"\n" in raw else b"\n")
    # The body starts at the first line that is no header, so no text is ever left out of the hash.
    header = headers.split(message, strict=True)
    fields = [(name.encode(), value) for name in _IDENTIFYING for value in header.all(name)]
    body = message[header.body_start :].strip(b"\n")
    if not fields:
        # Nothing else tells two such messages apart, so their other headers count.
        body = message[header.start :].strip()
        if not body:
            return None
    if b">From " in body:
        body = _MBOX_QUOTING.sub(b"\nFrom ", b"\n" + body)[1:]

    digest = hashlib.sha256()
    for line in sorted(name + b":" + b" ".join(value.split()) for name, value in fields):
        digest.update(line + b"\n")
    digest.update(b"\n")
    digest.update(body)
    return digest.digest()
