"""Domain names in one comparable form."""

import re
from functools import cache

import ada_url
from publicsuffixlist import PublicSuffixList

_HOST_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}")
_RESERVED_SUFFIXES = ("example", "test", "invalid")
MAX_NAME_LENGTH = 253


def ascii_domain(name: str) -> str | None:
    """The name as DNS spells it, or None if it cannot be one."""
    if len(name) > MAX_NAME_LENGTH:
        return None
    if not name.isascii():
        name = ada_url.idna_to_ascii(name.encode(errors="replace")).decode()
    name = name.lower().removesuffix(".")
    return name if _HOST_NAME.fullmatch(name) else None


def organisational_domain(domain: str) -> str:
    """The part of a name that somebody registered: example.co.uk for news.example.co.uk."""
    return _public_suffixes().privatesuffix(domain) or domain


def has_known_suffix(name: str) -> bool:
    """False for what only looks like a domain, such as Node.js or 3.14."""
    suffix = name.rpartition(".")[2]
    return suffix in _RESERVED_SUFFIXES or bool(_public_suffixes().is_public(suffix, accept_unknown=False))


@cache
def _public_suffixes() -> PublicSuffixList:
    return PublicSuffixList()
