"""Who wrote the page behind a link."""

import re
from urllib.parse import unquote

from inbound.extract.model import Author
from inbound.mail.headers import one_line
from inbound.urls.resolve import Target, domain_of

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
    if (platform := domain_of(site)) in _PLATFORMS:
        in_path, subdomain = _HANDLE.match(target.path), site.removesuffix(platform).rstrip(".")
        handle = unquote(in_path[1]).lower() if in_path else subdomain
        if handle.isprintable() and (in_path or not (subdomain in _SERVICE_HOSTS or "." in subdomain)):
            return Author(_key(f"{platform}/@{handle}"), name, handle, site)
    return Author(_key(f"{site}/{name}" if name else site), name, None, site)


def _key(text: str) -> str:
    return text.casefold().encode()[:_MAX_KEY_BYTES].decode(errors="ignore")
