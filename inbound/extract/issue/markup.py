"""Blocks as HTML that is safe by construction: every tag is written here, and the mail's text is escaped."""

import re
from collections.abc import Callable, Iterator
from html import escape
from itertools import groupby

from inbound.mail.body.blocks import Block, Container, Span
from inbound.text.clean import without_tags

_NUMBERS = {"start": r"[0-9]{1,4}", "colspan": r"[2-9]", "rowspan": r"[2-9]"}
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_RIGHT_TO_LEFT = re.compile(r"[\u05d0-\u08ff]")


def as_html(blocks: list[Block], address: Callable[[str], str], picture: Callable[[Span], str]) -> str:
    """`address` gives what a link points to, or "" for no link. `picture` gives a picture's markup."""
    pieces: list[str] = []
    opened: tuple[Container, ...] = ()
    for block in blocks:
        content = "".join(_inline(block, address, picture)).strip("\n" if block.tag == "pre" else None)
        if not (content or block.tag == "hr" or not block.spans):
            continue
        pairs = enumerate(zip(opened, block.containers, strict=False))
        shared = next(
            (i for i, (old, new) in pairs if old is not new), min(len(opened), len(block.containers))
        )
        pieces += [f"</{container.tag}>" for container in reversed(opened[shared:])]
        pieces += map(_opening, block.containers[shared:])
        opened = block.containers
        direction = ' dir="auto"' if _RIGHT_TO_LEFT.search(content) else ""
        if content or block.tag == "hr":
            pieces.append(f"<{block.tag}{direction}>{content}</{block.tag}>\n" if content else "<hr>\n")
    pieces += [f"</{container.tag}>" for container in reversed(opened)]
    return _CONTROLS.sub("", without_tags("".join(pieces)))


def _opening(container: Container) -> str:
    values = ((name, container.attributes.get(name) or "") for name in _NUMBERS)
    attributes = "".join(
        f' {name}="{value}"' for name, value in values if re.fullmatch(_NUMBERS[name], value)
    )
    return f"<{container.tag}{attributes}>"


def _inline(block: Block, address: Callable[[str], str], picture: Callable[[Span], str]) -> Iterator[str]:
    def marks(span: Span) -> tuple[str, ...]:
        if block.tag == "pre" or span.picture is not None:
            return ()
        return ("strong", *span.marks) if span.look.bold and block.tag == "p" else span.marks

    def markup(span: Span) -> str:
        if span.picture is not None:
            return picture(span)
        return "<br>" if span.text == "\n" and block.tag != "pre" else escape(span.text, quote=False)

    for href, linked in groupby(block.spans, lambda span: span.href):
        content = ""
        for tags, spans in groupby(linked, marks):
            text = "".join(map(markup, spans))
            for tag in reversed(tags) if text.strip() else ():
                text = f"<{tag}>{text}</{tag}>"
            content += text
        url = address(href) if href and content.strip() else ""
        yield f'<a href="{escape(url)}" target="_blank" rel="noreferrer">{content}</a>' if url else content
