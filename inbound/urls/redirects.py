"""Sees through click trackers without requesting them."""

import re
from collections import defaultdict
from enum import Enum
from typing import Final

from inbound.urls.embedded import embedded_url
from inbound.urls.trackers import FORMS, MAIL_HOSTS, SHORTENERS, Form


class Hidden(Enum):
    OPAQUE = "a tracker that does not say where it leads"


OPAQUE: Final = Hidden.OPAQUE


def _index(forms: tuple[Form, ...]) -> dict[str, tuple[Form, ...]]:
    found = defaultdict(list)
    for form in forms:
        for key in form.keys:
            found[key].append(form)
    return {key: tuple(rows) for key, rows in found.items()}


_FORMS_AT = _index(FORMS)
_CODE = re.compile(r"[A-Za-z0-9]{10,}|^/[A-Za-z0-9]{4,9}(?=\?|$)")
_NAMES = re.compile(r"[?&](?:utm_[^&]*|[\w.]*=)")
_SCRAMBLED = re.compile(r"[0-9][A-Za-z]+[0-9]|[a-z][A-Z]|[0-9][A-Z]|[A-Z][0-9]")
_NAMED = re.compile(r"/10\.\d{4,5}/|[/-][a-z]{3,20}-[a-z]{2,20}-[a-z]{3,20}(?![^-/.?])")  # a DOI or a slug


def destination(host: str, domain: str, path: str, query: str, rest: str) -> str | Hidden | None:
    """Where a tracker leads, one hop on, or None for an ordinary page. `rest` is all after the host."""
    form = form_of(domain, rest)
    if form and form.decode and (match := form.shape.match(rest)):
        return form.decode(match[1])
    if url := embedded_url(host, path, query):
        # A URL that was wrapped unescaped has left its fragment on the wrapper.
        _, mark, fragment = rest.partition("#")
        return url if "#" in url else url + mark + fragment
    recognised = form or (host in SHORTENERS and len(rest) > 1) or _is_code_on_mail_host(host, domain, rest)
    return OPAQUE if recognised else None


def form_of(domain: str, rest: str) -> Form | None:
    first_segment = "/" + rest.split("/", 2)[1].partition("?")[0]
    for form in _FORMS_AT.get(domain, ()) + _FORMS_AT.get(first_segment, ()):
        if form.shape.match(rest):
            return form
    return None


def _is_code_on_mail_host(host: str, domain: str, rest: str) -> bool:
    """An unlisted tracker still has a host like `click.example.org`, and a code in place of a slug."""
    if host == domain or host.partition(".")[0].rstrip("0123456789") not in MAIL_HOSTS:
        return False
    # Parameters' names and campaign labels are in mixed case too, so only values count.
    values = _NAMES.sub("?", rest) if "?" in rest or "&" in rest else rest
    coded = any(_SCRAMBLED.search(code[0][:64]) for code in _CODE.finditer(values))
    return coded and not _NAMED.search(rest)
