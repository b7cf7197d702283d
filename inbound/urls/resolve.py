"""From an href to the page that it means."""

import re
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256

from ada_url import normalize_url

from inbound.urls.parameters import clean_fragment, without_tracking
from inbound.urls.platforms import post_identity, public_address
from inbound.urls.redirects import OPAQUE, destination, form_of

MAX_URL_LENGTH = 8192
MAX_HOPS = 8

# The parts of a URL in its standard form, less any "user@", which in a mail serves to disguise the host.
_PARTS = re.compile(
    r"(?P<scheme>https?)://(?:[^/@]*@)?(?P<host>\[[^\]]+\]|[\w-]+(?:\.[\w-]+)+)\.?(?P<port>:\d+)?"
    r"(?P<rest>/.*)"
)
_ESCAPE = re.compile(r"%([0-9A-Fa-f]{2})")


@dataclass(slots=True)  # a frozen one takes three times as long to make, for every anchor of every mail
class Target:
    url: str  # to open: with its trailing slash, and a fragment that names content
    url_hash: bytes  # equal for every address of one page. Stored, so its value must not change
    host: str
    path: str  # without a trailing slash
    query: str  # without tracking parameters, unless opaque
    fragment: str  # the part of the page that is meant, or ""
    opaque: bool  # a tracker whose destination cannot be read offline
    site: str | None  # the host to show; None when opaque

    @property
    def section_hash(self) -> bytes:
        """The identity of one of several stories on a page."""
        return sha256(self.url_hash + self.fragment.encode()).digest() if self.fragment else self.url_hash


@lru_cache(maxsize=256)  # several stages ask about the links of the mails in hand
def resolve(href: str) -> Target | None:
    """Unwrap and normalise a link without requesting it. None unless it is a well-formed http(s) URL."""
    for _ in range(MAX_HOPS + 1):
        parts = _split(href)
        if parts is None:
            return None
        scheme, host, port, rest = parts.groups("")
        address, _, fragment = rest.partition("#")
        path, _, query = address.partition("?")
        origin, domain = f"{scheme}://{host}{port}", domain_of(host)
        inner = destination(host, domain, path, query, rest)
        if inner is OPAQUE:
            identity = f"{host}{port}{rest}"
            if post := post_identity(domain, rest):  # its id is all that the link needs
                query = without_tracking(domain, path, query)
                identity, rest = post, f"{path}?{query}"
            return Target(origin + rest, _hash(identity), host, path, query, "", True, None)
        if inner is None:
            path = path.partition("&utm_")[0]  # the sender took it for a query
            query = query and without_tracking(domain, path, query)
            fragment = fragment and clean_fragment(fragment)
            opened = path + (query and f"?{query}") + (fragment and f"#{fragment}")
            inner = public_address(host, opened)
            if not inner and opened != rest and form_of(domain, opened):
                inner = origin + opened  # what was dropped hid a tracker's shape
            if not inner:
                path, site = path.rstrip("/"), host if host == domain else host.removeprefix("www.")
                address = _address(path, query, fragment)
                identity = post_identity(domain, address) or f"{site}{port}{_comparable(address)}"
                return Target(origin + opened, _hash(identity), host, path, query, fragment, False, site)
        href = inner
    return None


@lru_cache(maxsize=1024)
def domain_of(host: str) -> str:
    """Its last two labels."""
    return host[host.rfind(".", 0, host.rfind(".")) + 1 :]


def _split(href: str) -> re.Match[str] | None:
    if len(href) > MAX_URL_LENGTH:
        return None
    try:
        standard = normalize_url(href.strip())
    except ValueError:
        return None
    return _PARTS.fullmatch(standard) if len(standard) <= MAX_URL_LENGTH else None


def _address(path: str, query: str, fragment: str) -> str:
    address = f"{path or '/'}?{query}" if query else path
    if fragment.startswith(("/", "!/")) and fragment.strip("!/"):  # a single-page site's route
        return f"{address or '/'}#{fragment}"
    return address


def _comparable(address: str) -> str:
    """Without the differences that no server heeds: needless escapes, and the order of parameters."""
    if "&" in address:
        path, mark, query = address.partition("?")
        address = path + mark + "&".join(sorted(query.split("&")))
    return _ESCAPE.sub(_plain_escape, address) if "%" in address else address


def _plain_escape(match: re.Match[str]) -> str:
    character = chr(int(match[1], 16))
    return match[0].upper() if character in "/?#&=%+;" or not character.isascii() else character


def _hash(identity: str) -> bytes:
    return sha256(identity.encode()).digest()
