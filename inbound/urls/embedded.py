"""Finds the destination that a tracker holds in its path or query, whoever made the tracker."""

import re
from collections.abc import Iterator

import orjson

from inbound.urls.encodings import decoded, percent

_SCHEME = r"(?:https?|mailto|tel|javascript)"  # a wrapped script or address is unwrapped, and then refused
_URL = re.compile(rf"{_SCHEME}(?::|%3A|%253A)", re.IGNORECASE)
_URL_IN_TEXT = re.compile(r"https?://[^\s|\"]+")
_WORD = re.compile(r"[a-z]+")
_CODE = re.compile(r"(?<![^/=:])(?=[\w-]*?\d[A-Za-z]+\d|[\w-]*?[a-z][A-Z]+[a-z\d])[\w-]{8}")
_NAMED_PAGE = re.compile(r"/[a-z]{4}[a-z-]*(?:\.\w+)?/?$")
_SLUG = re.compile(r"/[a-z]+-[a-z]+-[a-z]+-[a-z]+")
_SHORTEST_CODE = 16  # the base64 of the shortest URLs
_LONGEST_WORD = 23
_MOST_JSON_CONTAINERS = 50  # bounds the depth of recursion


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Names of parameters and JSON keys.
_DESTINATION = _words("url u q r l e href link to target uri")
_SURE_DESTINATION = re.compile(
    r"redir(?!ect_?uri)|dest|goto|target$|(?:target|encoded|original|link)_?url|murl|ued"
)
_NO_DESTINATION = re.compile(
    r"ref|.*refer|src|utm_|next|return|back|continue|source|from$|origin$|via|state|text|body|image|img|media|icon|logo"
    r"|redirect_?uri|unsub|site|home|canonical|iss$|aud$"
)

# Words of a host or path.
_REDIRECTING = _words("""
    r l c e t cl ct go out away exit url link links lnk click clicks clk track tracker tracking trk redir
    redirect redirector safelinks linkprotect hit visit jump email mail
""")
# A page that does something with a URL holds one too: a share button, a sign-in page, an archive.
_ABOUT_A_URL = _words("""
    share sharer sharing sharearticle intent submit submitlink compose pin save add forward login signin
    sign auth oauth authorize sso account accounts subscribe signup unsubscribe optout preferences confirm
    verify reset archive cache translate search validator proxy viewer embed oembed feedback
""")


def embedded_url(host: str, path: str, query: str) -> str | None:
    """None for a page that only mentions a URL, and for a tracker that holds none."""
    rest = f"{path}?{query}"
    encoded = _may_encode_url(rest)
    if not (encoded or "http" in rest or "mailto" in rest or "javascript" in rest):
        return None
    plain = _URL.search(path) if ":" in path or "%" in path else None
    own_path = path[: plain.start()] if plain else path
    # A code may spell a word by chance, so only short segments are read as words.
    segments = (segment for segment in own_path.split("/") if len(segment) <= _LONGEST_WORD)
    words = set(_WORD.findall(" ".join([*host.split(".")[:-2], *segments]).lower()))
    is_about_url = "click" not in words and not words.isdisjoint(_ABOUT_A_URL)
    if is_about_url or "archive" in host or _SLUG.search(own_path):
        return None
    redirects = not words.isdisjoint(_REDIRECTING) or bool(_CODE.search(own_path))
    for name, url in _in_order(_encoded_urls(path, query)) if encoded else ():
        # A page with a name of its own may hold an encoded URL for any reason.
        if redirects or _names_destination(name) or not _NAMED_PAGE.search(own_path):
            return url
    if plain and own_path.endswith("/"):
        inner = path[plain.start() :]
        if not inner.startswith("//", len(plain[0])):
            return _unescaped(inner.partition("/")[0])
        return inner + (query and f"?{query}") if redirects else None
    for name, url in _in_order(_urls_in_query(query)):
        beside_code = name in _DESTINATION and _CODE.search(query.replace(url, ""))
        if redirects or beside_code or _SURE_DESTINATION.match(name):
            return _unescaped(url)
    return None


def _may_encode_url(text: str) -> bool:
    """Spelt out, since this runs for every link and a pattern or a loop takes several times as long."""
    in_base64 = "aHR0c" in text or "h0dH" in text or "odHRw" in text  # "http" at each of its three offsets
    in_hex_or_base32 = "68747470" in text or "nb2hi4" in text or "NB2HI4" in text
    return in_base64 or in_hex_or_base32 or "/eJ" in text or "=eJ" in text  # or compressed


def _encoded_urls(path: str, query: str) -> Iterator[tuple[str, str]]:
    values = [("", segment) for segment in path.split("/")] + _pairs(query)
    for name, value in values:
        # Dots join a signature to a payload, as in a JSON web token.
        for code in value.split("."):
            if len(code) >= _SHORTEST_CODE and _may_encode_url(f"/{code}"):
                yield from _urls_in(name, decoded(percent(code)))


def _urls_in(name: str, value: object) -> Iterator[tuple[str, str]]:
    """Each URL in a decoded value, with the name that it stands under."""
    if _NO_DESTINATION.match(name):
        return
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _urls_in(key.lower(), inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _urls_in(name, inner)
    elif not isinstance(value, str):
        return
    elif _URL.match(value):
        yield name, value if "://" in value[:8] else _unescaped(value)
    elif value.startswith(("{", "[")):
        yield from _urls_in(name, _json(value))
    elif in_query := list(_urls_in_query(value)):
        yield from ((inner, _unescaped(url)) for inner, url in in_query)
    elif url := _URL_IN_TEXT.search(value):
        yield name, url[0]


def _urls_in_query(query: str) -> Iterator[tuple[str, str]]:
    for name, value in _pairs(query):
        if _URL.match(value) and not _NO_DESTINATION.match(name):
            yield name, value
        elif value.startswith(("%7B", "{")):
            yield from _urls_in(name, _json(percent(value)))


def _pairs(query: str) -> list[tuple[str, str]]:
    pairs = (pair.removeprefix("amp;").partition("=") for pair in query.split("&"))
    return [(name.lower(), value) if value.strip("=") else ("", name) for name, _, value in pairs]


def _in_order(found: Iterator[tuple[str, str]]) -> list[tuple[str, str]]:
    return sorted(found, key=lambda item: not _names_destination(item[0]))


def _names_destination(name: str) -> bool:
    return name in _DESTINATION or bool(_SURE_DESTINATION.match(name))


def _json(text: str) -> object:
    try:
        return orjson.loads(text) if text.count("{") + text.count("[") <= _MOST_JSON_CONTAINERS else None
    except orjson.JSONDecodeError:
        return None


def _unescaped(url: str) -> str:
    """A query's value is escaped once, twice or, where its scheme is readable, perhaps not at all."""
    url = percent(url)
    return url if ":" in url.partition("%")[0] else percent(url)
