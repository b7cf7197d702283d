"""From bytes to a `Mail`. The parts that a reader sees are decoded once."""

import re
from collections.abc import Iterator
from dataclasses import replace
from email.message import Message
from io import IncrementalNewlineDecoder

from inbound.mail import headers
from inbound.mail.body.limits import check
from inbound.mail.decoding import to_text
from inbound.mail.forwards.aliases import unwrap_alias
from inbound.mail.forwards.enclosed import joined
from inbound.mail.forwards.inline import is_cover_note, unwrap_inline
from inbound.mail.mime import MAX_PARTS, Part, read_parts
from inbound.mail.model import Attachment, Mail

MAX_FORWARDS = 5

_RECIPIENT_FIELDS = ("to", "delivered-to", "x-original-to", "x-forwarded-to", "envelope-to")
_LIST_PAGES = ("list-subscribe", "list-unsubscribe", "list-help", "list-owner", "list-archive")
_POST_FIELDS = ("x-newsletter", "list-post")
_BODY_TYPES = ("text/html", "text/plain")
_SOFT_BREAK = re.compile(r" \n(?![>\n]) ?")
_CONTENT = re.compile(rb"\S")


def parse_mail(raw: bytes) -> Mail:
    """Read whatever can be read. Raises only `PermanentFailure`, for a message over a limit."""
    return _unwrapped(raw, MAX_FORWARDS, [])


def attachments(raw: bytes) -> list[Attachment]:
    """All that is not its text, pictures in the text included. A forward has those of its original too."""
    leaves: list[Part] = []
    _unwrapped(raw, MAX_FORWARDS, leaves)
    return [
        Attachment(
            _file_name(part), part.media_type, part.content(), part.header.get("content-id").strip("<>")
        )
        for part in leaves
        if _is_attached(part) or (part.media_type not in _BODY_TYPES and _CONTENT.search(part.body))
    ]


def _unwrapped(raw: bytes, forwards_left: int, leaves: list[Part]) -> Mail:
    """The message that a reader means. `leaves` gathers the parts of each message on the way."""
    root = read_parts(raw)
    leaves += root.leaves()
    check(len(leaves), MAX_PARTS, "MIME parts")
    mail = _read(root)
    enclosed = [part for part in root.leaves() if _is_message(part) and root.media_type != "multipart/report"]
    for _ in range(forwards_left):
        original = unwrap_inline(mail)
        if original is None or not (original.html or original.text):
            break
        mail, enclosed = original, []
    is_digest = _is_digest(root) or (mail.bulk and len(enclosed) > 1)
    if not (enclosed and forwards_left and (is_digest or is_cover_note(mail))):
        return mail
    read = (_unwrapped(part.content(), forwards_left - 1, leaves) for part in enclosed)
    messages = [message for message in read if message.html or message.text]
    if not messages:
        return mail
    if is_digest:
        return joined(mail, [replace(mail, subject=None), *messages] if mail.html else messages)
    if len(messages) > 1:  # they have no one sender to name, unless it is the same
        alike = len({message.sender for message in messages}) == 1
        cover = replace(messages[0], subject=mail.subject, post_url=None) if alike else mail
        messages = [joined(cover, messages)]
    addresses = (*mail.reader_addresses, *messages[0].reader_addresses)
    return replace(messages[0], recipient=mail.recipient, reader_addresses=addresses, forwarded=True)


def _read(root: Part) -> Mail:
    """A message as it stands."""
    parts, header = list(_shown_parts(root)), root.header
    inline = [part for part in parts if not _is_attached(part)]
    html, text = _body(inline, "text/html"), _body(inline, "text/plain")
    if not (html or text):
        html, text = _body(parts, "text/html"), _body(parts, "text/plain")
    recipients = [found.address for name in _RECIPIENT_FIELDS if (found := headers.mailbox(header.get(name)))]
    posts = (url for name in _POST_FIELDS for url in headers.list_urls(header.get(name)))
    listed = any(name.lower().startswith(b"list-") for name, _ in header.fields)
    mail = Mail(
        subject=headers.text(header.get("subject")),
        sender=headers.mailbox(header.get("from")),
        recipient=next(iter(recipients), None),
        date=headers.date(header.get("date")),
        list_id=headers.list_id(header.get("list-id")),
        list_unsubscribe=headers.list_urls(header.get("list-unsubscribe")),
        html=html,
        text=text,
        list_name=headers.list_name(header.get("list-id")),
        list_pages=tuple(url for name in _LIST_PAGES for url in headers.list_urls(header.get(name))),
        bulk=listed or header.get("precedence").lower() in ("bulk", "list"),
        discussion="mailto:" in header.get("list-post"),
        post_url=next((url for url in posts if url.startswith("http")), None),
        reader_addresses=tuple(dict.fromkeys(recipients)),
    )
    return unwrap_alias(mail, header)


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


def _text(part: Part) -> str:
    text = to_text(part.content(), part.parameters.get("charset"))
    if part.media_type != "text/plain":
        return text
    text = IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    if part.parameters.get("format", "").lower() == "flowed":
        return _SOFT_BREAK.sub("" if part.parameters.get("delsp", "").lower() == "yes" else " ", text)
    return text


def _is_attached(part: Part) -> bool:
    return part.header.get("content-disposition").lower().startswith("attachment")


def _is_digest(part: Part) -> bool:
    return part.media_type == "multipart/digest" or any(map(_is_digest, part.children))


def _is_message(part: Part) -> bool:
    if part.media_type == "application/octet-stream":
        return (_file_name(part) or "").lower().endswith(".eml")
    return part.media_type in ("message/rfc822", "message/global")


def _file_name(part: Part) -> str | None:
    fields = Message()
    for name in ("content-type", "content-disposition"):
        fields[name] = to_text(part.header.get(name)[:2000].encode("latin-1"), None)
    try:
        return headers.text((fields.get_filename() or "").encode(errors="replace").decode("latin-1"))
    except (ValueError, TypeError, IndexError):  # how the standard library fails on a malformed parameter
        return None
