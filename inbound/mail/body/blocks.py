"""A body's visible structure: paragraphs, headings and pictures, in their lists, quotes and tables.

A `Document` leaves all this out, because it is made for every mail as it arrives and this only for reading.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from inbound.mail.body.document import Document, Look, single_spaced, unpadded
from inbound.mail.body.limits import MAX_CHARACTERS
from inbound.mail.body.plain_text import IN_PARAGRAPH
from inbound.mail.body.style import is_unseen, read_sheet, restyle
from inbound.mail.body.tree import Node
from inbound.mail.body.walk import BLOCKS, UNRENDERED

_DEEPEST_NESTING = 12  # of lists and quotes; deeper ones are shown at this depth
_TABLE_TAGS = ("table", "tr", "td", "th")
_MARKS = {
    **dict.fromkeys(("em", "i", "cite"), "em"),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), "code"),
    **dict.fromkeys(("del", "s", "strike"), "del"),
    "sub": "sub",
    "sup": "sup",
}
_ITALIC = re.compile(r"font-style:\s*italic", re.I)
_TYPEWRITTEN = re.compile(r"(?=.*monospace).*white-space:\s*pre(?!-line)", re.I | re.S)
_PIXELS = re.compile(r"\s*(\d{1,4})(?:\.\d+)?(?:px)?\s*")
_STYLED_SIDE = re.compile(r"(?:^|;)\s*(?:max-)?(width|height):([^;!]*)", re.I)


@dataclass(frozen=True, slots=True)
class Span:
    """Text of one look, a line break ("\\n"), or a picture with its description as `text`."""

    text: str
    look: Look
    marks: tuple[str, ...] = ()  # tags such as "em" and "code"
    href: str | None = None
    picture: str | None = None  # its `src`
    shortest_side: int | None = None  # of the picture, where it is stated


@dataclass(slots=True, eq=False)
class Container:
    """A list, item, quote, caption, table, row or cell."""

    tag: str
    attributes: Mapping[str, str | None] = field(default_factory=dict)
    holds_table: bool = False


@dataclass(slots=True)
class Block:
    tag: str  # "p", "pre", "hr", or "h1" to "h6"
    spans: list[Span]
    containers: tuple[Container, ...] = ()  # outermost first; of tables, only the innermost

    @property
    def text(self) -> str:
        return single_spaced("".join(span.text for span in self.spans if span.picture is None))


def blocks_of_text(document: Document) -> list[Block]:
    blocks: list[Block] = []
    for line in document.lines:
        spans = [Span(run.text, run.look, href=run.anchor.href if run.anchor else None) for run in line.runs]
        look = line.runs[0].look
        if blocks and line.shared_depth == IN_PARAGRAPH and look == blocks[-1].spans[0].look == Look():
            blocks[-1].spans += [Span("\n", look), *spans]
        else:
            blocks.append(Block("h2" if look.heading else "p", spans))
    return blocks


def blocks_of_tree(root: Node | None, css: str) -> list[Block]:
    sheet = read_sheet(css)
    blocks: list[Block] = []
    linked = 0
    is_open = False  # whether the last block takes more text
    # What is left to do, last first: a node with what it inherits, or None where a block element ends.
    stack: list[tuple[Node | None, Span, Block]] = [(root, Span("", Look()), Block("p", []))]
    while stack:
        node, inherited, around = stack.pop()
        if node is None:
            is_open = False
            continue
        if (sibling := node.next) is not None:
            stack.append((sibling, inherited, around))
        tag, span = node.tag or "", None
        if tag == "-text":
            span = _text(node.text_content or "", inherited, around)
        elif tag not in UNRENDERED:
            attributes = node.attributes
            inherited = _inherit(inherited, tag, attributes, sheet)
            if inherited.look.removed:
                continue
            if tag == "br":
                span = replace(inherited, text="\n")
            elif tag == "img":
                span = _picture(attributes, inherited)
            elif tag in BLOCKS and around.tag == "pre":
                span = replace(inherited, text="\n")
            elif tag in BLOCKS:
                is_open, around = False, _enter(around, tag, attributes)
                stack.append((None, inherited, around))
                if tag in ("hr", "td", "th"):  # an empty cell keeps its place in a table of data
                    blocks.append(Block("hr" if tag == "hr" else "p", [], around.containers))
            if (child := node.first_child) is not None:
                stack.append((child, inherited, around))
        if span and (is_open or span.picture is not None or span.text.strip()):
            if not is_open:
                blocks.append(replace(around, spans=[]))
            linked += len(span.href or "")  # one link may lie around any number of blocks
            blocks[-1].spans.append(span if linked <= MAX_CHARACTERS else replace(span, href=None))
            is_open = True
    return blocks


def _inherit(outer: Span, tag: str, attributes: Mapping[str, str | None], sheet: Mapping[str, str]) -> Span:
    mark = _MARKS.get(tag, "em" if _ITALIC.search(attributes.get("style") or "") else None)
    marks = (*outer.marks, mark) if mark and mark not in outer.marks else outer.marks
    href = attributes.get("href") if tag == "a" else outer.href
    return Span("", restyle(outer.look, tag, attributes, sheet), marks, href)


def _enter(around: Block, tag: str, attributes: Mapping[str, str | None]) -> Block:
    containers = around.containers
    if tag == "table":
        for container in containers:
            container.holds_table = True
        containers = tuple(container for container in containers if container.tag not in _TABLE_TAGS)
    if tag in _TABLE_TAGS or (
        tag in ("ul", "ol", "li", "blockquote", "figcaption") and len(containers) < _DEEPEST_NESTING
    ):
        containers += (Container(tag, attributes),)
    tag = "pre" if _TYPEWRITTEN.match(attributes.get("style") or "") else tag
    return Block(tag if tag in ("pre", "h1", "h2", "h3", "h4", "h5", "h6") else around.tag, [], containers)


def _text(text: str, inherited: Span, around: Block) -> Span | None:
    if is_unseen(inherited.look, linked=inherited.href is not None) and not text.isspace():
        return None
    text = unpadded(text) if around.tag == "pre" else re.sub(r"\s+", " ", unpadded(text))
    return Span(text, inherited.look, inherited.marks, inherited.href) if text else None


def _picture(attributes: Mapping[str, str | None], inherited: Span) -> Span | None:
    stated = [attributes.get("width"), attributes.get("height")]
    stated += [value for _, value in _STYLED_SIDE.findall(attributes.get("style") or "")]
    sides = [int(found[1]) for value in stated if (found := _PIXELS.fullmatch(value or ""))]
    description = single_spaced(unpadded(attributes.get("alt") or ""))
    source = (attributes.get("src") or "").strip()
    picture = Span(description, inherited.look, (), inherited.href, source, min(sides, default=None))
    return None if inherited.look.invisible else picture
