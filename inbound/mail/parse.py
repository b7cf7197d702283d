"""From bytes to a `Mail`. The parts that a reader sees are decoded once."""

import re
from collections.abc import Iterator
from dataclasses import replace
from io import IncrementalNewlineDecoder

from inbound.mail import headers
from inbound.mail.decoding import to_text
from inbound.mail.forwards.inline import is_cover_note, unwrap_inline
from inbound.mail.mime import Part, read_parts
from inbound.mail.model import Mail

MAX_FORWARDS = 5

_LIST_PAGES = ("list-subscribe", "list-unsubscribe", "list-help", "list-owner", "list-archive")
_POST_FIELDS = ("x-newsletter", "list-post")

_SOFT_BREAK = re.compile(r" \n(?![>\n]) ?")
_CONTENT = re.compile(rb"\S")
_EML_NAME = re.compile(r"name\*?\s*=[^;]{0,300}\.eml\b", re.IGNORECASE)


def parse_mail(raw: bytes) -> Mail:
    """Read whatever can be read. Raises only `PermanentFailure`, for a message over a limit."""
    mail, attached = _read(raw)
    for _ in range(MAX_FORWARDS):
        original = unwrap_inline(mail)
        if original is None and attached and is_cover_note(mail):
            original, attached = _read(attached.content())
        if original is None or not (original.html or original.text):
            break
        mail = replace(original, recipient=mail.recipient, forwarded=True)
    return mail


def _read(raw: bytes) -> tuple[Mail, Part | None]:
    """A message as it stands, and the first one attached to it."""
    root = read_parts(raw)
    parts, header = list(_shown_parts(root)), root.header
    recipient = headers.mailbox(header.get("to")) or headers.mailbox(header.get("delivered-to"))
    inline = [part for part in parts if not _is_attached(part)]
    html, text = _body(inline, "text/html"), _body(inline, "text/plain")
    if not (html or text):
        html, text = _body(parts, "text/html"), _body(parts, "text/plain")
    posts = (url for name in _POST_FIELDS for url in headers.list_urls(header.get(name)))
    mail = Mail(
        subject=headers.text(header.get("subject")),
        sender=headers.mailbox(header.get("from")),
        recipient=recipient.address if recipient else None,
        date=headers.date(header.get("date")),
        list_id=headers.list_id(header.get("list-id")),
        list_unsubscribe=headers.list_urls(header.get("list-unsubscribe")),
        html=html,
        text=text,
        list_name=headers.list_name(header.get("list-id")),
        list_pages=tuple(url for name in _LIST_PAGES for url in headers.list_urls(header.get(name))),
        bulk=any(name.lower().startswith(b"list-") for name, _ in header.fields)
        or header.get("precedence") in ("bulk", "list"),
        discussion="mailto:" in header.get("list-post"),
        post_url=next((url for url in posts if url.startswith("http")), None),
        reader_addresses=(recipient.address,) if recipient else (),
    )
    bounce = root.media_type == "multipart/report"
    return mail, next((part for part in parts if _is_message(part) and not bounce), None)


def _shown_parts(part: Part) -> Iterator[Part]:
    """The leaves. Of alternatives in one type, only the last that has content counts."""
    if part.media_type != "multipart/alternative":
        for child in part.children:
            yield from _shown_parts(child)
        if not part.children and _CONTENT.search(part.body):
            yield part
        return
    best: dict[tuple[str, bool], list[Part]] = {}
    for child in part.children:
        offered: dict[tuple[str, bool], list[Part]] = {}
        for leaf in _shown_parts(child):
            offered.setdefault((leaf.media_type, _is_attached(leaf)), []).append(leaf)
        best |= offered
    for leaves in best.values():
        yield from leaves


def _body(parts: list[Part], media_type: str) -> str | None:
    """All parts of one type, in order: Apple Mail and Mailman split a body around what they insert."""
    text = "\n".join(_text(part) for part in parts if part.media_type == media_type)
    return text if text and not text.isspace() else None


def _is_attached(part: Part) -> bool:
    return part.header.get("content-disposition").lower().startswith("attachment")


def _is_message(part: Part) -> bool:
    if part.media_type == "application/octet-stream":
        return any(
            _EML_NAME.search(part.header.get(name)) for name in ("content-type", "content-disposition")
        )
    return part.media_type in ("message/rfc822", "message/global")


def _text(part: Part) -> str:
    text = to_text(part.content(), part.parameters.get("charset"))
    if part.media_type != "text/plain":
        return text
    text = IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    if part.parameters.get("format", "").lower() == "flowed":
        space = "" if part.parameters.get("delsp", "").lower() == "yes" else " "
        return _SOFT_BREAK.sub(space, text)
    return text
