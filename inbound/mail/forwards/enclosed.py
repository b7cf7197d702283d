"""Several messages in one: a digest's posts, or newsletters that were forwarded together."""

import re
from collections.abc import Sequence
from dataclasses import replace
from html import escape

from inbound.mail.body.plain_text import as_html
from inbound.mail.model import Mail

_RULE = f"\n\n{'-' * 30}\n\n"
_FRAME = re.compile(r"</?(?:html|head|body)\b[^<>]*>", re.IGNORECASE)


def joined(cover: Mail, messages: Sequence[Mail]) -> Mail:
    """The cover's header, over the bodies of all the messages."""
    text = _RULE.join(_titled(message) for message in messages if message.text) or None
    addresses = dict.fromkeys(one for mail in (cover, *messages) for one in mail.reader_addresses)
    html = "\n<hr>\n".join(map(_as_section, messages)) if any(message.html for message in messages) else None
    return replace(cover, html=html, text=text, reader_addresses=tuple(addresses))


def _titled(message: Mail) -> str:
    text = (message.text or "").strip()
    return text if text.startswith(message.subject or "") else f"### {message.subject}\n\n{text}"


def _as_section(message: Mail) -> str:
    # The cell closes whatever a message leaves open.
    body = _FRAME.sub("", message.html) if message.html else as_html(message.text or "").replace("\n", "<br>")
    title = f"<h2>{escape(message.subject)}</h2>" if message.subject and not message.html else ""
    return f"<table><tr><td>{title}{body}</td></tr></table>"
