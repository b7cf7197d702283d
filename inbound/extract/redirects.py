"""Sees through click trackers without requesting them: the interpreter of `trackers.FORMS`."""

import re
import zlib
from collections import defaultdict
from enum import Enum

from inbound.extract.trackers import ANY_BASE64, ANY_PARAMETER, FORMS, MAIL_HOSTS, SHORTENERS, Form


class Hidden(Enum):
    OPAQUE = "a tracker that does not say where it leads"


def _index(forms: tuple[Form, ...]) -> dict[str, tuple[Form, ...]]:
    found = defaultdict(list)
    for form in forms:
        for key in form.keys:
            found[key].append(form)
    return {key: tuple(rows) for key, rows in found.items()}


_FORMS_AT = _index(FORMS)
_WORD = re.compile(r"[A-Za-z0-9]{10,}")
_SCRAMBLED = re.compile(r"[0-9][A-Za-z]+[0-9]|[a-z][A-Z]{2}|[A-Z][0-9][a-z]")


def destination(host: str, domain: str, path: str, rest: str) -> str | Hidden | None:
    """Where a tracker leads, one hop on, or None for an ordinary page. `rest` is all after the host."""
    forms = _FORMS_AT.get(domain, ()) + _FORMS_AT.get("/" + path[1:].partition("/")[0], ())
    if "=http" in rest:
        forms += (ANY_PARAMETER,)
    if "aHR0c" in rest:
        forms += (ANY_BASE64,)
    recognised = host in SHORTENERS and len(path) > 1
    for form in forms:
        if match := form.shape.match(rest):
            if url := _decode(form, match):
                return url
            recognised = True
    return Hidden.OPAQUE if recognised or _is_code_on_mail_host(host, domain, rest) else None


def _decode(form: Form, match: re.Match[str]) -> str | None:
    if not form.steps:
        return None
    value = match[1]
    try:
        for step in form.steps:
            value = step(value)
    except (ValueError, LookupError, TypeError, zlib.error):
        return None
    return value


def _is_code_on_mail_host(host: str, domain: str, rest: str) -> bool:
    """An unlisted tracker still runs on a host like `click.example.org`, with a code where a slug would be."""
    if host == domain or host.partition(".")[0].rstrip("0123456789") not in MAIL_HOSTS:
        return False
    return any(_SCRAMBLED.search(word[:64]) for word in _WORD.findall(rest.partition("utm_")[0]))
