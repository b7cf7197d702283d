"""Reads a mail's body with either HTML parser, or from its text when it has no HTML."""

from dataclasses import replace

from inbound.mail.body.abridge import abridged
from inbound.mail.body.blocks import Block, blocks_of_text, blocks_of_tree
from inbound.mail.body.document import Document
from inbound.mail.body.nesting import check_markup
from inbound.mail.body.plain_text import read_text
from inbound.mail.body.tree import Parser, parse_tree
from inbound.mail.body.walk import walk
from inbound.mail.model import Mail

__all__ = ["Parser", "read_blocks", "read_document"]


def read_document(mail: Mail, parser: Parser) -> Document:
    """Raises PermanentFailure, naming the limit, for a body past one."""
    if not mail.html:
        return read_text(mail.text or "")
    check_markup(mail.html)
    document = walk(*parse_tree(abridged(mail.html) if parser == "html5lib" else mail.html, parser))
    if mail.text and not (document.lines or document.anchors or document.hidden_text):
        return read_text(mail.text)
    if not document.anchors and any("://" in line.text for line in document.lines):  # addresses typed as text
        return replace(read_text(document.visible_text), hidden_text=document.hidden_text)
    return document


def read_blocks(mail: Mail, parser: Parser) -> list[Block]:
    """The same body, with its structure. Raises as `read_document` does."""
    check_markup(mail.html or "")
    blocks = blocks_of_tree(*parse_tree(mail.html, parser)) if mail.html else []
    return blocks if any(block.spans for block in blocks) else blocks_of_text(read_text(mail.text or ""))
