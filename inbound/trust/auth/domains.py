"""Domain names in one comparable form."""

import re

import ada_url

_HOST_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}")
MAX_NAME_LENGTH = 253


def ascii_domain(name: str) -> str | None:
    """The name as DNS spells it, or None if it cannot be one."""
    if len(name) > MAX_NAME_LENGTH:
        return None
    if not name.isascii():
        name = ada_url.idna_to_ascii(name.encode(errors="replace")).decode()
    name = name.lower().removesuffix(".")
    return name if _HOST_NAME.fullmatch(name) else None
