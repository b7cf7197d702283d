"""Who wrote the page behind a link."""

import re
from urllib.parse import unquote

from inbound.extract.model import Author
from inbound.mail.headers import one_line
from inbound.urls.resolve import Target

_MAX_KEY_BYTES = 300
_HANDLE = re.compile(r"/(?:@|%40)([^/]{1,100})")
_PLATFORMS = ("medium.com", "substack.com")
_SERVICE_HOSTS = frozenset({"", "api", "cdn", "email", "help", "link", "miro", "open", "policy", "support"})


def attribute(target: Target, byline: str | None) -> Author | None:
    """A Medium handle or Substack publication, else the site, which a byline divides among its writers."""
    name = one_line(byline) if byline else None
    site = target.site
    if site is None:
        return Author(_key(f"name:{name}"), name, None, None) if name else None
    if site.endswith(_PLATFORMS):
        for platform in _PLATFORMS:
            if handle := _handle(platform, site, target.path):
                return Author(_key(f"{platform}/@{handle}"), name, handle, site)
    return Author(_key(f"{site}/{name}" if name else site), name, None, site)


def _handle(platform: str, site: str, path: str) -> str | None:
    if site != platform and not site.endswith("." + platform):
        return None
    if match := _HANDLE.match(path):
        handle = unquote(match[1]).lower()
        return handle if handle.isprintable() else None
    subdomain = site.removesuffix(platform).rstrip(".")
    return None if subdomain in _SERVICE_HOSTS or "." in subdomain else subdomain


def _key(text: str) -> str:
    return text.casefold().encode()[:_MAX_KEY_BYTES].decode(errors="ignore")
