"""Reads a mail's body with either HTML parser, or from its text when it has no HTML."""

from dataclasses import replace
from typing import Literal

from inbound.mail.body.document import Document
from inbound.mail.body.nesting import check_markup
from inbound.mail.body.plain_text import read_text
from inbound.mail.body.walk import Node, walk
from inbound.mail.model import Mail

Parser = Literal["html5lib", "lexbor"]


def read_document(mail: Mail, parser: Parser) -> Document:
    """Raises PermanentFailure, naming the limit, for a body past one."""
    if not mail.html:
        return read_text(mail.text or "")
    check_markup(mail.html)
    document = walk(*_PARSERS[parser](mail.html))
    if mail.text and not (document.lines or document.anchors or document.hidden_text):
        return read_text(mail.text)
    if not document.anchors and any("://" in line.text for line in document.lines):  # addresses typed as text
        return replace(read_text(document.visible_text), hidden_text=document.hidden_text)
    return document


def _parse_with_html5lib(html: str) -> tuple[Node | None, str]:
    from inbound.mail.body.tree import parse

    return parse(html)


def _parse_with_lexbor(html: str) -> tuple[Node | None, str]:
    from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    return tree.root, "".join(sheet.text() for sheet in tree.tags("style"))


# Each gives the root element and the text of the style sheets.
_PARSERS = {"html5lib": _parse_with_html5lib, "lexbor": _parse_with_lexbor}
