"""Limits on a body, checked before parsing because both parsers are quadratic in nesting."""

import re
from collections import Counter

from inbound.errors import PermanentFailure

MAX_CHARACTERS = 8_000_000
MAX_TAGS = 200_000
MAX_LINES = 200_000
MAX_DEPTH = 1_000
MAX_LINKS = 10_000
MAX_ATTRIBUTES = 1_000

_FORMATTING = frozenset("b big code em font i nobr s small strike strong tt u".split())
_VOID = (
    "area base basefont bgsound br col embed frame hr image img input keygen link meta param source track wbr"
)
# These are empty, or closed by their next sibling, so they cannot pile up.
_FLAT = frozenset(f"{_VOID} a p body head html tbody thead tfoot tr colgroup option".split())
_CELLS = frozenset({"td", "th", "caption"})
_ITEMS = frozenset({"li", "dd", "dt"})
_BLOCKS = _ITEMS | frozenset(
    "address article aside blockquote button center details dir div dl fieldset figcaption figure footer "
    "h1 h2 h3 h4 h5 h6 header hgroup listing main menu nav ol pre section summary ul".split()
)
_WALLS = _CELLS | {"table", "object", "applet", "marquee", "template"}

_FORMATTING_TAG = re.compile(rf"<(?:{'|'.join(sorted(_FORMATTING))})[\s/>]", re.I)
_MARKUP = re.compile(
    r"""<!--(?:-?>|.*?(?:--!?>|\Z))|<(/?)([a-z][^\s/>]*+)((?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*+)""",
    re.I | re.S | re.A,
)
_ATTRIBUTE = re.compile(r"""[^\s/=]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""", re.A)


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise PermanentFailure(f"The mail's body is past the limit of {limit:,} {what}.")


def check_size(body: str) -> None:
    check(len(body), MAX_CHARACTERS, "characters in size")


def check_depth(depth: int) -> None:
    check(depth, MAX_DEPTH, "levels of HTML nesting")


def check_links(links: int) -> None:
    check(links, MAX_LINKS, "links")


def check_markup(html: str) -> None:
    check_size(html)
    tags = html.count("<")
    check(tags, MAX_TAGS, "HTML tags")
    # Most mail is too small to keep a parser busy whatever its shape, and is measured exactly once parsed.
    if len(html) > 200_000 or tags > 5_000 or tags * len(_FORMATTING_TAG.findall(html)) > 2 * MAX_TAGS:
        _rehearse(html)


def _rehearse(html: str) -> None:
    """Follows the tags roughly as a parser would, building nothing."""
    elements = _OpenElements()
    links = 0
    for slash, name, attributes in _MARKUP.findall(html):
        name = name.lower()
        if len(attributes) > 2 * MAX_ATTRIBUTES:
            check(_ATTRIBUTE.subn("", attributes)[1], MAX_ATTRIBUTES, "attributes in one HTML tag")
        if slash:
            elements.close(name)
        elif name:
            links += name == "a" and "href" in attributes.lower()
            elements.open(name, attributes)
    check_links(links)


class _Scope:
    """A table cell or the like: end tags do not reach out of it, and formatting ends with it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.stack: list[str] = []
        self.counts: Counter[str] = Counter()
        self.formatting: dict[str, list[str]] = {}  # the attributes of unclosed tags, by name
        self.unclosed = 0


class _OpenElements:
    def __init__(self) -> None:
        self.scopes = [_Scope("")]
        self.depth = 0
        self.built = 0

    def open(self, name: str, attributes: str) -> None:
        scope = self.scopes[-1]
        if name in _FORMATTING:
            alike = scope.formatting.setdefault(name, [])
            alike.append(attributes)
            scope.unclosed += 1
            self.depth += 1
        elif name in _WALLS:
            if name in _CELLS and scope.name in _CELLS:
                self._leave_scope()
            self.scopes.append(_Scope(name))
            self.depth += 1
        elif name == "p":
            self._reopen_formatting()
        elif name not in _FLAT and not (
            attributes.endswith("/") and scope.counts["svg"] and name not in _BLOCKS
        ):
            if name in _ITEMS and name in scope.stack[-3:] and scope.stack[-1] not in ("ul", "ol", "dl"):
                self.close(name)
            scope.stack.append(name)
            scope.counts[name] += 1
            self.depth += 1
        check_depth(self.depth)

    def close(self, name: str) -> None:
        scope = self.scopes[-1]
        if name in _WALLS or name == "tr":
            if name in ("table", "tr") and scope.name in _CELLS:
                self._leave_scope()
            if self.scopes[-1].name == name:
                self._leave_scope()
        elif scope.formatting.get(name):
            scope.formatting[name].pop()
            scope.unclosed -= 1
            self.depth -= 1
        elif scope.counts[name] and (name in _BLOCKS or scope.stack[-1] == name):
            while True:
                closed = scope.stack.pop()
                scope.counts[closed] -= 1
                self.depth -= 1
                if closed == name:
                    break
            self._reopen_formatting()

    def _leave_scope(self) -> None:
        scope = self.scopes.pop()
        self.depth -= 1 + len(scope.stack) + scope.unclosed

    def _reopen_formatting(self) -> None:
        """A parser copies unclosed formatting into each new block, but at most three that are alike."""
        scope = self.scopes[-1]
        if not scope.unclosed:
            return
        for name, tags in scope.formatting.items():
            kept = list((Counter(tags) & Counter(list(set(tags)) * 3)).elements()) if len(tags) > 3 else tags
            scope.formatting[name] = kept
            scope.unclosed -= len(tags) - len(kept)
            self.depth -= len(tags) - len(kept)
        self.built += scope.unclosed
        check(self.built, 2 * MAX_TAGS, "copies of unclosed HTML tags in its nesting")
