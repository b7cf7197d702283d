"""From an href to the page that it means."""

import re
from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import unquote

from ada_url import URL

from inbound.extract.parameters import without_tracking
from inbound.extract.platforms import PLATFORMS, post_identity, public_address
from inbound.extract.redirects import destination

MAX_URL_LENGTH = 8192
MAX_HOPS = 8

# Scheme, host, port, and all after the host, which is then split into path, query and fragment.
_PARTS = r"(https?)://({host})({port})(({path})(?:\?({query}))?(?:#({fragment}))?)"
_STANDARD = re.compile(
    _PARTS.format(
        host=r"\[[^\]]+\]|[\w-]+(?:\.[\w-]+)+", port=r":\d+|", path="/[^?#]*", query="[^#]*", fragment=".*"
    )
)
# What the WHATWG parser would leave as it is. Nearly every href is, and so skips that parser.
_PLAIN = re.compile(
    _PARTS.format(
        host=r"[a-z0-9][a-z0-9-]*\.(?:[a-z0-9-]+\.)*[a-z]+",
        port="",
        path=r"/[!$-;=@-Z_a-z~]*",
        query=r"[!$-&(-;=?-~]*",
        fragment=r"[!#-;=?-_a-~]*",
    )
)


@dataclass(frozen=True, slots=True)
class Target:
    url: str
    url_hash: bytes  # equal for every address of one page
    host: str
    path: str
    opaque: bool  # a tracker whose destination cannot be read offline
    site: str | None  # the host to show; None when opaque


def resolve(href: str) -> Target | None:
    """Unwrap and normalise a link without requesting it. None unless it is a well-formed http(s) URL."""
    parts = _split(href)
    for _ in range(MAX_HOPS + 1):
        if parts is None:
            return None
        scheme, host, port, rest, path, query, fragment = parts.groups("")
        domain = host[host.rfind(".", 0, host.rfind(".")) + 1 :]
        inner = destination(host, domain, path, rest)
        if inner is None:
            if domain in PLATFORMS and (moved := public_address(host, rest)):
                parts = _split(moved)
                continue
            return _page(scheme, host, port, domain, path, query, fragment)
        if not isinstance(inner, str):
            identity = f"{host}{port}{rest}"
            return Target(parts.string, sha256(identity.encode()).digest(), host, path, True, None)
        parts = _split(inner)
    return None


def _split(href: str) -> re.Match[str] | None:
    if len(href) > MAX_URL_LENGTH:
        return None
    parts = _PLAIN.fullmatch(href)
    if parts and "/." not in href and "/%2" not in parts[5] and "xn--" not in parts[2]:
        return parts
    try:
        url = URL(href.strip())
    except ValueError:
        return None
    # "user@" before a host serves to disguise it.
    standard = f"{url.protocol}//{url.hostname.rstrip('.')}{url.port and ':'}{url.port}{url.pathname}{url.search}{url.hash}"
    return _STANDARD.fullmatch(standard) if len(standard) <= MAX_URL_LENGTH else None


def _page(scheme: str, host: str, port: str, domain: str, path: str, query: str, fragment: str) -> Target:
    path = path.rstrip("/")
    site = host.removeprefix("www.") if host != domain else host
    address = path
    identity = unquote(path) if "%" in path else path
    if query and (query := without_tracking(domain, path, query)):
        address = f"{path or '/'}?{query}"
        identity += "?" + "&".join(sorted(query.split("&")))
    if fragment.startswith(("/", "!/")) and fragment.strip("!/"):  # a single-page site's route
        address = f"{address or '/'}#{fragment}"
        identity += "#" + fragment
    post = post_identity(domain, address) if domain in PLATFORMS else None
    url_hash = sha256((post or f"{site}{port}{identity}").encode()).digest()
    return Target(f"{scheme}://{host}{port}{address}", url_hash, host, path, False, site)
