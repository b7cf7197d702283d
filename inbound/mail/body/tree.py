"""html5lib, building the same light linked nodes that Lexbor offers."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from html5lib import HTMLParser
from html5lib.treebuilders.base import TreeBuilder

from inbound.mail.body.limits import MAX_DEPTH, check_depth
from inbound.mail.body.tokens import Tokenizer

_XHTML = "http://www.w3.org/1999/xhtml"


def parse(html: str) -> tuple[Element | None, str]:
    """The root element, and the text of the style sheets."""
    parser: Any = _Parser(tree=_Builder)
    # html5lib trips over its own assertions on a few misnestings of SVG in tables. What it has read stands.
    with suppress(AssertionError):
        parser.read(html)
    root = parser.tree.document.first_child
    sheets = [sheet.first_child for sheet in parser.tree.sheets]
    parser.tree.reset()
    _drop_back_links(root)
    return root, "".join(text.text_content for text in sheets if text)


def _drop_back_links(root: Element | None) -> None:
    """Without cycles a tree is freed at once, and costs the garbage collector nothing."""
    firsts = [root]
    for node in firsts:
        while node:
            node.parent = node.previous = None
            if node.first_child:
                firsts.append(node.first_child)
            node = node.next


class Element:
    """An element or a text node. The camel-case names are the ones that html5lib calls."""

    __slots__ = (
        *("tag", "name", "namespace", "nameTuple", "attributes", "pieces"),
        *("parent", "first_child", "last_child", "previous", "next"),
    )

    def __init__(self, name: str = "", namespace: str | None = None) -> None:
        self.tag = self.name = name
        self.namespace = namespace
        self.nameTuple = (namespace or _XHTML, name)
        self.attributes: dict[str, str | None] = {}
        self.pieces: list[str] = []
        self.parent: Element | None = None
        self.first_child: Element | None = None
        self.last_child: Element | None = None
        self.previous: Element | None = None
        self.next: Element | None = None

    @property
    def text_content(self) -> str:
        return "".join(self.pieces)

    def insertBefore(self, node: Element, following: Element | None = None) -> None:
        if node.parent:
            node.parent.removeChild(node)
        previous = following.previous if following else self.last_child
        node.parent, node.previous, node.next = self, previous, following
        if previous:
            previous.next = node
        else:
            self.first_child = node
        if following:
            following.previous = node
        else:
            self.last_child = node

    appendChild = insertBefore

    def insertText(self, data: str, following: Element | None = None) -> None:
        text = following.previous if following else self.last_child
        if text is None or text.tag != "-text":
            text = Element("-text")
            self.insertBefore(text, following)
        text.pieces.append(data)

    def removeChild(self, node: Element) -> None:
        if node.previous:
            node.previous.next = node.next
        else:
            self.first_child = node.next
        if node.next:
            node.next.previous = node.previous
        else:
            self.last_child = node.previous
        node.parent = None

    def reparentChildren(self, parent: Element) -> None:
        while self.first_child:
            parent.appendChild(self.first_child)

    def cloneNode(self) -> Element:
        clone = Element(self.name, self.namespace)
        clone.attributes = dict(self.attributes)
        return clone

    def hasContent(self) -> bool:
        return self.first_child is not None


class _Parser(HTMLParser):
    def read(self, html: str) -> None:
        """`parse`, with our tokenizer."""
        self.innerHTMLMode = self.scripting = False
        self.tokenizer = Tokenizer(html, self)
        self.reset()
        try:
            self.mainLoop()
        finally:
            vars(
                self.tokenizer
            ).clear()  # the parser is cyclic, and would hold the mail until it is collected

    def parseError(self, errorcode: str = "", datavars: Any = None) -> None:
        """Nobody reads them, and placing each one scans the text before it."""


class _Builder(TreeBuilder):
    documentClass: Any = Element
    elementClass: Any = Element

    def reset(self) -> None:
        super().reset()
        self.sheets: list[Element] = []

    def insertElementNormal(self, token: Any) -> Element:
        element = Element(token["name"], token.get("namespace", _XHTML))
        element.attributes = token["data"]
        self.openElements[-1].appendChild(element)
        self.openElements.append(element)
        if len(self.openElements) > MAX_DEPTH:
            check_depth(len(self.openElements) - 1)
        if element.tag == "style":
            self.sheets.append(element)
        return element

    def elementInScope(self, target: Any, variant: Any = None) -> bool:
        """Most end tags close the innermost element."""
        innermost = self.openElements[-1]
        if innermost is target or (innermost.name == target and innermost.namespace == _XHTML):
            return True
        return bool(super().elementInScope(target, variant))  # type: ignore[no-untyped-call]

    def insertDoctype(self, token: Any) -> None:
        """The walk has no use for it."""

    def insertComment(self, token: Any, parent: Any = None) -> None:
        """Only ends the text before it, as in Lexbor's tree."""
        if parent is not self.document:
            (parent or self.openElements[-1]).appendChild(Element("-comment"))
