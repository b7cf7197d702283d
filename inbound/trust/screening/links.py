"""Links whose destination is not what it seems."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

import ada_url

from inbound.mail.body.document import Anchor
from inbound.trust.auth.domains import ascii_domain
from inbound.trust.model import Finding, Sign
from inbound.trust.screening.letters import mixes_scripts
from inbound.trust.screening.look_alikes import compare
from inbound.urls.resolve import Target, resolve
from inbound.urls.sites import has_known_suffix

MAX_SITES_IN_TEXT = 3

_INNER_DOT = re.compile(r"\.\w\w")
_SITE = re.compile(r"(?<![\w.@-])[\w-]++(?:\.[\w-]++)++(?!@)")
_CREDENTIALS = re.compile(r"(?:^\s*+https?:[/\\]*+[^/\\?#]+|=https?://[^/\\?#&=]+)@", re.IGNORECASE)
_ORDINARY_HOST = re.compile(r"https?://[a-z0-9.-]++(?![^/?])")
_ODD_INNER_HOST = re.compile(r"=https?(?::|%3[Aa])(?:/|%2[Ff]){2}[a-z0-9.-]*+(?![/?&]|%2[Ff]|%3[Ff]|$)")


def find_in_links(anchors: Iterable[Anchor]) -> Iterator[Finding]:
    # Resolving is the costly step, and nearly every link can be cleared without it.
    candidates = dict.fromkeys(
        (anchor.href, anchor.text)
        for anchor in anchors
        if ("." in anchor.text and _INNER_DOT.search(anchor.text)) or _has_odd_host(anchor.href)
    )
    for href, text in candidates:
        if target := resolve(href):
            yield from _find_in_link(href, text, target)


def _has_odd_host(href: str) -> bool:
    """The link's own host, or one that a tracker carries in a parameter."""
    if not _ORDINARY_HOST.match(href) or "xn--" in href:
        return True
    return ("@" in href or "%" in href) and _ODD_INNER_HOST.search(href) is not None


def _find_in_link(href: str, text: str, target: Target) -> Iterator[Finding]:
    host = target.host
    if "@" in (unescaped := unquote(href) if "%40" in href else href) and _CREDENTIALS.search(unescaped):
        yield Finding(Sign.CREDENTIALS, host)
    if "xn--" in host and any(map(mixes_scripts, ada_url.idna_to_unicode(host).split("."))):
        yield Finding(Sign.MIXED_SCRIPTS, host)
    names = list(dict.fromkeys(_SITE.findall(text)))[:MAX_SITES_IN_TEXT]
    for shown in filter(None, map(ascii_domain, names)):
        if shown.removeprefix("www.") == target.site:
            return
        if has_known_suffix(shown) and (sign := compare(shown, host, tracker=target.opaque)):
            yield Finding(sign, host, shown)
