"""A link as it may leave the library: in a feed, event, webhook, export or answer to an assistant."""

import re
from typing import NamedTuple
from urllib.parse import quote

from inbound.urls.encodings import fully_unescaped, percent, readings
from inbound.urls.parameters import untracked_pairs
from inbound.urls.personal import is_personal
from inbound.urls.redirects import form_of
from inbound.urls.resolve import MAX_HOPS, domain_of, resolve

# On any site. The reader's own link keeps them, since the page may need them to open.
_PERSONAL = re.compile(
    r"(?:(?:\w+[_-])?token|(?:access|auth|id|login|mid|otp|refresh)token|auth|jwt|otp|api_?key|secret"
    r"|session(?:_?id)?|magic\w*|oobcode)=.{10,}"
    r"|(?:pass(?:word|wd)|(?:subscriber|subs|recipient|contact|member|e?mail)_?(?:id|key|hash|uuid)"
    r"|hashed_?(?:user|e?mail)\w*|user_?hash|subscriber|recipient|mbuuid|midsig)=.+"
    r"|r=(?=.*\d)(?=.*[a-z])[0-9a-z]{5,6}"  # Substack's, on a publisher's own domain
    r"|sid=(?-i:(?=.*[a-z])(?=.*[A-Z])\w{7})"  # Curated's, likewise
    r"|(?:hash|uuid|key)=(?:[0-9a-f]{32}|[0-9a-f]{64})",  # the digest of an address, or a member's key
    re.IGNORECASE,
)
# These may name a page, but in a tracker or beside a personal parameter they name the reader.
_READER_IDS = frozenset({"uid", "uuid", "user", "user_id", "userid"})
# Earlier releases stored such links as articles.
_SECRET_IN_PATH = re.compile(
    r"(/(?:(?:password[-_]?)?reset(?:[-_]?password)?|magic(?:[-_]?link)?|log-?in|sign[-_]?in|auth|verify|confirm"
    r"|activate|unsubscribe))/(?:[^/]{1,12}/)?(?=[^/]*(?:\d[A-Za-z]+\d|[a-z][A-Z]))[^/]{16,}.*"
)
# These pages are named by a list's address or a message's id.
_LIST_ARCHIVE = re.compile(
    r"(?:lore|lists|inbox)\.|.*(?:mail-archive\.com|/archives/list/|/message-id/|/msgid/)"
)
# Words and short numbers, in which nothing can be encoded. Most links are so, and each is in an event.
_PLAIN_PATH = re.compile(r"(?:(?:/@?+|[._-])(?:[a-z0-9]{1,12}+|[A-Za-z][a-z]++)(?!@))*+/?")
_PLAIN = re.compile(rf"https?://[a-z][a-z0-9-]*+(?:\.[a-z0-9-]++)++{_PLAIN_PATH.pattern}")
_SEPARATOR = re.compile(r"[?&;]")
_OWN_PAGE = re.compile(r"/mail/\d+")  # stands for an issue that has no web address
# One without a scheme is told from words by its query.
_URL_IN_TEXT = re.compile(
    r"(?:https?://|(?<![\w.@/-])(?=(?:[a-z0-9-]++\.)++[a-z]++/[^\s?]{0,200}+\?\w++=))"
    r"[^\s<>\"]*[^\s<>\".,;:!?')\]]",
    re.IGNORECASE,
)


class _Page(NamedTuple):
    domain: str
    path: str
    opaque: bool


def shareable(url: str) -> str:
    """Without any secret, subscriber id or mail address that we can recognise. Empty if it is no web link."""
    is_plain = _PLAIN.fullmatch(url) and not _SECRET_IN_PATH.search(url)
    return url if is_plain or _OWN_PAGE.fullmatch(url) else _shareable(url, MAX_HOPS)


def shareable_resolved(url: str, opaque: bool, depth: int = MAX_HOPS) -> str:
    """The same at half the cost, for a URL that `resolve` has just given."""
    address, _, fragment = url.partition("#")
    address, _, query = address.partition("?")
    scheme, _, authority, *segments = address.split("/")
    host, path = authority.partition(":")[0], "/" + "/".join(segments)
    if query or fragment:
        page = _Page(domain_of(host), path if opaque else path.rstrip("/"), opaque)
        query = query and _shareable_query(page, query, depth)
        fragment = fragment and _shareable_fragment(page, fragment, depth)
    if not _PLAIN_PATH.fullmatch(path) and (opaque or not _LIST_ARCHIVE.match(host + path.rstrip("/"))):
        path = "/" + "/".join([segment for segment in segments if not _is_personal(segment)])
    if secret := _SECRET_IN_PATH.search(path):
        path = path[: secret.end(1)]
    return f"{scheme}//{authority}{path}" + (query and f"?{query}") + (fragment and f"#{fragment}")


def _shareable(url: str, depth: int) -> str:
    target = resolve(url)
    return shareable_resolved(target.url, target.opaque, depth) if target and depth else ""


def shareable_text(text: str) -> str:
    """A title or summary may spell out a link."""
    return _URL_IN_TEXT.sub(_shareable_match, text) if "://" in text or "=" in text else text


def _shareable_match(url: re.Match[str]) -> str:
    if url[0].lower().startswith(("http://", "https://")):
        return shareable(url[0])
    return shareable(f"https://{url[0]}").removeprefix("https://")


def absolute(url: str, base: str) -> str:
    """`base` is the address of this service."""
    return base.removesuffix("/") + url if _OWN_PAGE.fullmatch(url) else url


def _is_personal(piece: str) -> bool:
    for text in readings(piece):
        if is_personal(text) or ("=" in text and any(map(_PERSONAL.fullmatch, _SEPARATOR.split(text)))):
            return True
    return False


def _shareable_fragment(page: _Page, fragment: str, depth: int) -> str:
    route, _, query = fragment.partition("?")
    query = query and _shareable_query(page, query, depth)
    return "" if _is_personal(route) else route + (query and f"?{query}")


def _shareable_query(page: _Page, query: str, depth: int) -> str:
    pairs = query.split("&")
    if page.opaque or any(map(_PERSONAL.fullmatch, pairs)):
        form = form_of(page.domain, f"{page.path}?{query}") if page.opaque else None
        names = _READER_IDS | form.subscriber if form else _READER_IDS
        pairs = [pair for pair in pairs if pair.partition("=")[0].lower() not in names]
    if "=http" in query.lower():  # A link inside this one is cleaned first, so that it is kept.
        pairs = [_with_shareable_value(pair, depth) for pair in pairs]
    untracked = untracked_pairs(page.domain, page.path, "&".join(pairs)) if pairs else ()
    return "&".join([pair for pair in untracked if not _is_personal(pair)])


def _with_shareable_value(pair: str, depth: int) -> str:
    name, _, value = pair.partition("=")
    if not value.lower().startswith(("http:", "https:", "http%", "https%")):
        return pair
    inner = percent(value) if "://" in percent(value) else fully_unescaped(value)
    cleaned = _shareable(inner, depth - 1)
    return pair if cleaned == inner else f"{name}={quote(cleaned, safe='')}"
