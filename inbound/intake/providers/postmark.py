"""Postmark's inbound webhook. It gives up after 403, and retries any other status but 200."""

import json
import re

import webencodings

from inbound.errors import Reason
from inbound.intake.providers.endpoint import Delivery, Provider
from inbound.mail.model import Envelope

_CHARSET = re.compile(r"""^(?:content-type:[^\n]*?|[ \t]+)charset=["']?([\w.:-]+)""", re.I | re.M)
# Attachments come once more beside the message, and one emoji makes Python keep four bytes for each letter.
_ATTACHMENT = re.compile(rb'"Content": ?"[\w+/=]*+"')


def _unwrap(_: str, body: bytes) -> Delivery:
    document = _document_in(body)
    if not isinstance(document, dict):
        raise ValueError("not an object")
    match document.get("Headers"):
        case [{"Name": str(name), "Value": str(value)}, *_] if name.lower() == "return-path":
            sender = value.strip("<> ")
        case _:
            sender = ""
    raw, recipient = document.get("RawEmail"), document.get("OriginalRecipient")
    envelope = Envelope(sender, recipient if recipient and isinstance(recipient, str) else None)
    return Delivery(_as_sent(raw) if isinstance(raw, str) else None, envelope)


def _document_in(body: bytes) -> object:
    # Bytes that are not UTF-8 pass through as they are.
    text = _ATTACHMENT.sub(b'"Content":""', body).decode(errors="surrogateescape")
    try:
        return json.loads(text, strict=False)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def _as_sent(message: str) -> bytes:
    """JSON holds text, so an 8-bit message has been decoded. This puts it back in the charset it declares."""
    labels = set() if message.isascii() else {label.lower() for label in _CHARSET.findall(message)}
    charsets = {found.codec_info.name for found in map(webencodings.lookup, labels - {"us-ascii"}) if found}
    charsets -= {"utf-16-le", "utf-16-be"}  # such a part is never sent as 8-bit text
    try:
        return message.encode(charsets.pop() if len(charsets) == 1 else "utf-8", "surrogateescape")
    except (UnicodeError, LookupError):
        return message.encode(errors="surrogatepass")


POSTMARK = Provider(
    name="Postmark",
    path="/api/ingest/postmark",
    content_types=("application/json",),
    unwrap=_unwrap,
    raw_option='Turn on "Include raw email content in JSON payload".',
    statuses={Reason.TOO_LARGE: 403, Reason.EMPTY: 403},
)
