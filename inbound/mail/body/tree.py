"""Either HTML parser's tree, as linked nodes."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, Protocol

Parser = Literal["html5lib", "lexbor"]

# html5lib fails on a number this long, and takes quadratic time over such a doctype or end tag.
_ENDLESS = (
    re.compile(r"(&#[0-9]{99})[0-9]+"),
    re.compile(r"(<!(?i:doctype)[^>]{999})[^>]+"),
    re.compile(r"(</[a-zA-Z]{999})[a-zA-Z]+"),
)


class Node(Protocol):
    """As Lexbor has them: a text's tag is "-text"."""

    @property
    def tag(self) -> str | None: ...
    @property
    def attributes(self) -> dict[str, str | None]: ...
    @property
    def text_content(self) -> str | None: ...
    @property
    def first_child(self) -> Node | None: ...
    @property
    def next(self) -> Node | None: ...


@dataclass(slots=True)
class _Node:
    tag: str
    attributes: dict[str, str | None]
    text_content: str | None
    next: _Node | None
    first_child: _Node | None = None


def parse_tree(html: str, parser: Parser) -> tuple[Node | None, str]:
    """The root element, and the text of the style sheets."""
    if parser == "lexbor":
        from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

        tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
        return tree.root, "".join(sheet.text() for sheet in tree.tags("style"))

    import html5lib

    for endless in _ENDLESS:
        html = endless.sub(r"\1", html)
    reader: Any = html5lib.HTMLParser(namespaceHTMLElements=False)
    # html5lib trips over its own assertions on a few misnestings of SVG in tables. What it has read stands.
    with suppress(AssertionError):
        reader.parse(html)
    root = reader.tree.getDocument()
    return _linked(root), "".join(sheet.text or "" for sheet in root.iter("style"))


def _linked(root: Any) -> _Node:
    top = _Node("html", root.attrib, None, None)
    unlinked = [(root, top)]
    for element, parent in unlinked:
        node = None
        for child in reversed(element):
            if child.tail:
                node = _Node("-text", {}, child.tail, node)
            if isinstance(child.tag, str):
                node = _Node(child.tag.rpartition("}")[2], child.attrib, None, node)
                unlinked.append((child, node))
        parent.first_child = _Node("-text", {}, element.text, node) if element.text else node
    return top
