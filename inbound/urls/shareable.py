"""A link as it may leave the library: in a feed, event, webhook, export or answer to an assistant."""

import re
from urllib.parse import quote

from inbound.urls.encodings import decoded, fully_unescaped, percent
from inbound.urls.parameters import without_tracking
from inbound.urls.personal import holds_personal_data
from inbound.urls.redirects import form_of
from inbound.urls.resolve import MAX_HOPS, Target, domain_of, resolve

# On any site. The reader's own link keeps them, since the page may need them to open.
_PERSONAL = re.compile(
    r"(?:(?:\w+[_-])?token|(?:access|auth|id|login|mid|otp|refresh)token|auth|jwt|otp|api_?key|secret"
    r"|session(?:_?id)?|magic\w*|oobcode)=.{10,}"
    r"|(?:pass(?:word|wd)|(?:subscriber|subs|recipient|contact|member|e?mail)_?(?:id|key|hash|uuid)"
    r"|subscriber|recipient|mbuuid|midsig)=.+"
    r"|r=(?=.*\d)(?=.*[a-z])[0-9a-z]{5,6}"  # Substack's, on a publisher's own domain
    r"|(?:hash|uuid|key)=(?:[0-9a-f]{32}|[0-9a-f]{64})",  # the digest of an address, or a member's key
    re.IGNORECASE,
)
# These may name a page, but in a tracker or beside a personal parameter they name the reader.
_READER_IDS = frozenset({"uid", "uuid", "user", "user_id", "userid"})
# These pages are named by a list's address or a message's id.
_LIST_ARCHIVE = re.compile(
    r"(?:lore|lists|inbox)\.|.*(?:mail-archive\.com|/archives/list/|/message-id/|/msgid/)"
)
_OWN_PAGE = re.compile(r"/mail/\d+")  # stands for an issue that has no web address
_URL_IN_TEXT = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:!?')\]]", re.IGNORECASE)


def shareable(url: str) -> str:
    """Without any secret, subscriber id or mail address that we can recognise. Empty if it is no web link."""
    return url if _OWN_PAGE.fullmatch(url) else _shareable(url, MAX_HOPS)


def _shareable(url: str, depth: int) -> str:
    target = resolve(url)
    if target is None or depth == 0:
        return ""
    origin, path = re.split(r"(?<=[^/:])(?=/)", re.split("[?#]", target.url)[0], maxsplit=1)
    if target.opaque or not _LIST_ARCHIVE.match(target.host + path):
        path = "/".join(part for part in path.split("/") if not _is_personal_segment(part)) or "/"
    query = _shareable_query(target, target.query, depth)
    route, mark, parameters = target.url.partition("#")[2].partition("?")
    if _is_personal_segment(route) or any(map(_PERSONAL.fullmatch, route.split("&"))):
        fragment = ""
    else:
        fragment = (route + mark + _shareable_query(target, parameters, depth)).removesuffix("?")
    return origin + path + (query and f"?{query}") + (fragment and f"#{fragment}")


def shareable_text(text: str) -> str:
    """A title or summary may spell out a link."""
    return _URL_IN_TEXT.sub(lambda url: shareable(url[0]), text) if "://" in text else text


def _is_personal_segment(segment: str) -> bool:
    if holds_personal_data(segment):
        return True
    text = f"{fully_unescaped(segment)} {decoded(segment)}"
    return any(map(_PERSONAL.fullmatch, re.split(r"[?&;\s]", text)))


def _shareable_query(target: Target, query: str, depth: int) -> str:
    domain = domain_of(target.host)
    form = form_of(domain, f"{target.path}?{query}") if target.opaque else None
    # A link inside this one is cleaned first, so that it is kept.
    pairs = [_with_shareable_value(pair, depth) for pair in query.split("&")]
    kept = [
        pair
        for pair in without_tracking(domain, target.path, "&".join(pairs)).split("&")
        if not _is_personal_segment(pair)
    ]
    names = form.subscriber if form else frozenset()
    if target.opaque or any(map(_PERSONAL.fullmatch, pairs)):
        names |= _READER_IDS
    return "&".join(pair for pair in kept if pair.partition("=")[0].lower() not in names)


def _with_shareable_value(pair: str, depth: int) -> str:
    name, _, value = pair.partition("=")
    if not fully_unescaped(value).lower().startswith(("http://", "https://")):
        return pair
    inner = percent(value) if "://" in percent(value) else fully_unescaped(value)
    cleaned = _shareable(inner, depth - 1)
    return pair if cleaned == inner else f"{name}={quote(cleaned, safe='')}"
