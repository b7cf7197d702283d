"""Checks the limits before parsing, because both parsers are quadratic in nesting."""

import re
from collections import Counter

from inbound.mail.body.limits import MAX_ATTRIBUTES, MAX_TAGS, check, check_depth, check_links, check_size


def tag_names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_FORMATTING = tag_names("b big code em font i nobr s small strike strong tt u")
# These are empty, or closed by their next sibling, so they cannot pile up.
_FLAT = tag_names("""
    area base basefont bgsound br col embed frame hr image img input keygen link meta param source track wbr
    a body head html tbody thead tfoot tr colgroup option
""")
_RAW_TEXT = tag_names("script style textarea title xmp iframe noembed noframes")
_CELLS = tag_names("td th caption")
_LISTS = tag_names("ul ol dl")
_ITEMS = tag_names("li dd dt")
_BLOCKS = (
    _LISTS
    | _ITEMS
    | tag_names("""
    address article aside blockquote center details dir div fieldset figcaption figure footer h1 header hgroup
    listing main menu nav p pre section summary
""")
)
_WALLS = _CELLS | tag_names("table object applet marquee template")
_ALIASES = dict.fromkeys(("h2", "h3", "h4", "h5", "h6"), "h1")  # any heading's end tag closes any other

_FORMATTING_TAG = re.compile(rf"<(?:{'|'.join(sorted(_FORMATTING))})[\s/>]", re.I)
_ATTRIBUTE = re.compile(r"""[^\s/>][^\s/>=]*+(?:\s*+=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))?""", re.A)
# A comment, or a tag as its slash, name, attributes and ending.
_MARKUP = re.compile(
    rf"<!--(?:-?>|.*?(?:--!?>|\Z))|<(/?)([a-zA-Z][^\s/>]*+)((?:[\s/]*+{_ATTRIBUTE.pattern})*+)([\s/]*+>)?",
    re.S | re.A,
)
_MAX_COPIES = 2 * MAX_TAGS
# Below these a mail cannot keep a parser busy, whatever its shape. It is measured exactly once parsed.
_HARMLESS_SIZE, _HARMLESS_TAGS = 110_000, 5_000
_LONG_TAG = re.compile(rf"<[^>]{{{2 * MAX_ATTRIBUTES}}}")


def check_markup(html: str) -> None:
    check_size(html)
    tags = html.count("<")
    check(tags, MAX_TAGS, "HTML tags")
    has_long_tag = len(html) > _HARMLESS_SIZE and _LONG_TAG.search(html)
    if has_long_tag or tags > _HARMLESS_TAGS or _may_multiply(html, tags):
        _follow_tags(html)


def _may_multiply(html: str, tags: int) -> bool:
    """Each unclosed formatting tag can be copied once for every other tag."""
    return (tags / 2) ** 2 > _MAX_COPIES and tags * len(_FORMATTING_TAG.findall(html)) > _MAX_COPIES


def _follow_tags(html: str) -> None:
    """Follows the tags roughly as a parser would, building nothing."""
    elements = _OpenElements()
    links, raw = 0, ""
    for slash, name, attributes, ending in _MARKUP.findall(html):
        name = name.lower()
        if len(attributes) > 2 * MAX_ATTRIBUTES:
            count = _ATTRIBUTE.subn("", attributes, MAX_ATTRIBUTES + 1)[1]
            check(count, MAX_ATTRIBUTES, "attributes in one HTML tag")
        if slash and raw in ("", name):
            raw = ""
            elements.close(_ALIASES.get(name, name))
        elif name and not slash:
            links += name == "a" and "href" in attributes.lower()
            empty = ending.endswith("/>")
            raw = raw or (name if name in _RAW_TEXT and not empty else "")
            elements.open(_ALIASES.get(name, name), attributes, empty)
    check_links(links)


class _Scope:
    """A table, a cell or the like: end tags do not reach out of it, and formatting ends with it."""

    __slots__ = ("formatting", "name", "places", "stack", "unclosed")

    def __init__(self, name: str) -> None:
        self.name = name
        self.stack: list[str] = []
        self.places: dict[str, list[int]] = {}  # where each name is in the stack
        self.formatting: dict[str, list[str]] = {}  # the attributes of unclosed tags, by name
        self.unclosed = 0

    def place(self, name: str) -> int:
        places = self.places.get(name)
        return places[-1] if places else -1


class _OpenElements:
    def __init__(self) -> None:
        self.scopes = [_Scope("")]
        self.depth = 0
        self.copies = 0

    def open(self, name: str, attributes: str, empty: bool) -> None:
        scope = self.scopes[-1]
        if name in _FLAT or (name in _CELLS and scope.name != "table" and scope.name not in _CELLS):
            return
        if name in _FORMATTING:
            scope.formatting.setdefault(name, []).append(attributes)
            scope.unclosed += 1
        elif name in _WALLS:
            if name in _CELLS and scope.name in _CELLS:
                self._leave_scope()
            self.scopes.append(_Scope(name))
        elif empty and scope.place("svg") >= 0 and name not in _BLOCKS:
            return
        else:
            if name in _BLOCKS:
                self.close("p")
            if name in _ITEMS and name in scope.stack[-3:]:
                self.close(name)
            scope.places.setdefault(name, []).append(len(scope.stack))
            scope.stack.append(name)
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
        elif (place := scope.place(name)) >= 0 and (name in _BLOCKS or place == len(scope.stack) - 1):
            if name in _ITEMS and max(map(scope.place, _LISTS)) > place:
                return
            while len(scope.stack) > place:
                scope.places[scope.stack.pop()].pop()
                self.depth -= 1
            if scope.unclosed and name in _BLOCKS:
                self._reopen_formatting(scope)

    def _leave_scope(self) -> None:
        scope = self.scopes.pop()
        self.depth -= 1 + len(scope.stack) + scope.unclosed

    def _reopen_formatting(self, scope: _Scope) -> None:
        """A parser copies unclosed formatting into the next block, but at most three that are alike."""
        for tags in scope.formatting.values():
            if len(tags) > 3:
                kept = [tag for tag, count in Counter(tags).items() for _ in range(min(count, 3))]
                scope.unclosed -= len(tags) - len(kept)
                self.depth -= len(tags) - len(kept)
                tags[:] = kept
        self.copies += scope.unclosed
        check(self.copies, _MAX_COPIES, "copies of unclosed tags in its HTML nesting")
