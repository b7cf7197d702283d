"""From bytes to a `Mail`. flanker finds the structure; the parts that a reader sees are decoded once."""

import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import replace
from io import IncrementalNewlineDecoder
from types import ModuleType
from typing import Any

from inbound.mail import headers
from inbound.mail.decoding import to_text, undo_transfer_encoding
from inbound.mail.forwards.inline import is_cover_note, unwrap_inline
from inbound.mail.model import Mail
from inbound.mail.outline import Section, outline

# Importing flanker's address parser, which is not used here, logs 30 lines and rewrites files in
# site-packages. Its other imports warn of modules that Python has deprecated.
_UNUSED = "flanker.addresslib.address"
_stand_in = ModuleType(_UNUSED)
sys.modules.setdefault(_UNUSED, _stand_in)
with warnings.catch_warnings(action="ignore"):
    from flanker.mime import MimeError, from_string
if sys.modules[_UNUSED] is _stand_in:
    del sys.modules[_UNUSED]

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
            original, attached = _read(_content(attached))
        if original is None or not (original.html or original.text):
            break
        mail = replace(original, recipient=mail.recipient, forwarded=True)
    return mail


def _read(raw: bytes) -> tuple[Mail, Section | None]:
    """A message as it stands, and the first one attached to it."""
    structure, sections = outline(raw)
    try:
        parts = list(_shown_parts(from_string(structure), sections))
    except MimeError:
        parts = sections
    fields = sections[0].fields
    recipient = headers.mailbox(fields.get("to", "")) or headers.mailbox(fields.get("delivered-to", ""))
    inline = [part for part in parts if not _is_attached(part)]
    html, text = _body(inline, "text/html"), _body(inline, "text/plain")
    if not (html or text):
        html, text = _body(parts, "text/html"), _body(parts, "text/plain")
    posts = (url for name in _POST_FIELDS for url in headers.list_urls(fields.get(name, "")))
    mail = Mail(
        subject=headers.text(fields.get("subject", "")),
        sender=headers.mailbox(fields.get("from", "")),
        recipient=recipient.address if recipient else None,
        date=headers.date(fields.get("date", "")),
        list_id=headers.list_id(fields.get("list-id", "")),
        list_unsubscribe=headers.list_urls(fields.get("list-unsubscribe", "")),
        html=html,
        text=text,
        list_name=headers.list_name(fields.get("list-id", "")),
        list_pages=tuple(url for name in _LIST_PAGES for url in headers.list_urls(fields.get(name, ""))),
        bulk=any(name.startswith("list-") for name in fields) or fields.get("precedence") in ("bulk", "list"),
        discussion="mailto:" in fields.get("list-post", ""),
        post_url=next((url for url in posts if url.startswith("http")), None),
        reader_addresses=(recipient.address,) if recipient else (),
    )
    bounce = sections[0].media_type == "multipart/report"
    return mail, next((part for part in parts if _is_message(part) and not bounce), None)


def _shown_parts(node: Any, sections: list[Section]) -> Iterator[Section]:
    """The leaves of flanker's tree. Of alternatives in one type, only the last that has content counts."""
    main, sub = node.content_type.main, node.content_type.sub
    if (main, sub) == ("multipart", "alternative"):
        best: dict[str, list[Section]] = {}
        for child in node.parts:
            offered: dict[str, list[Section]] = {}
            for part in _shown_parts(child, sections):
                offered.setdefault(part.media_type, []).append(part)
            best |= offered
        for parts in best.values():
            yield from parts
    elif main == "multipart":
        for child in node.parts:
            yield from _shown_parts(child, sections)
    elif main == "section" and _CONTENT.search(sections[int(sub)].body):
        yield sections[int(sub)]


def _body(parts: list[Section], media_type: str) -> str | None:
    """All parts of one type, in order: Apple Mail and Mailman split a body around what they insert."""
    text = "\n".join(_text(part) for part in parts if part.media_type == media_type)
    return text if text and not text.isspace() else None


def _is_attached(part: Section) -> bool:
    return part.fields.get("content-disposition", "").lower().startswith("attachment")


def _is_message(part: Section) -> bool:
    if part.media_type == "application/octet-stream":
        return any(_EML_NAME.search(value) for value in part.fields.values())
    return part.media_type in ("message/rfc822", "message/global")


def _content(part: Section) -> bytes:
    return undo_transfer_encoding(bytes(part.body), part.fields.get("content-transfer-encoding", ""))


def _text(part: Section) -> str:
    text = to_text(_content(part), part.parameters.get("charset"))
    if part.media_type != "text/plain":
        return text
    text = IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    if part.parameters.get("format", "").lower() == "flowed":
        space = "" if part.parameters.get("delsp", "").lower() == "yes" else " "
        return _SOFT_BREAK.sub(space, text)
    return text
