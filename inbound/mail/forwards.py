"""Finds the original in a forward."""

from inbound.mail.model import Mail


def unwrap_inline(mail: Mail) -> Mail | None:
    return None


def is_cover_note(mail: Mail) -> bool:
    return (mail.subject or "").lower().startswith(("fwd:", "fw:"))
