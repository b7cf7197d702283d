"""One pass over either parser's tree, which flattens it into lines."""

import re
from collections.abc import Mapping

from inbound.mail.body.document import Anchor, Document, Line, Look, Run, single_spaced, tidy, unpadded
from inbound.mail.body.limits import MAX_DEPTH, MAX_LINKS, check_depth, check_links
from inbound.mail.body.nesting import tag_names
from inbound.mail.body.style import OTHER_STYLING, is_unseen, read_sheet, restyle
from inbound.mail.body.tree import Node

BLOCKS = tag_names("""
    address article aside blockquote br caption center dd details div dl dt figcaption figure footer form h1
    h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tbody td tfoot th thead tr ul
""")
UNRENDERED = tag_names("-comment head iframe noembed noframes script select style template title")
_LAYOUT = frozenset({"div", "p", "span", "table", "tbody", "td", "tr"})  # bare, these change no look
_PIXEL_WIDTH = re.compile(r"\d{1,4}(?![\d%])")


def walk(node: Node | None, css: str) -> Document:
    """This loop sees every node of every mail, so it calls out only where it must."""
    sheet = read_sheet(css)
    page = _Page()
    looks: dict[tuple[object, ...], Look] = {}  # a mail repeats a few styles many times
    stack: list[tuple[Node, bool, Look, Anchor | None]] = []
    look, anchor, depth = Look(), None, 0
    while True:
        if node is None:
            if not depth:
                return page.finish()
            node, block, look, anchor = stack.pop()
            depth -= 1
        elif (tag := node.tag or "") == "-text":
            if not (text := node.text_content or " ").isspace():
                page.add_text(text, look, anchor)
            elif page.runs or page.hiding:
                page.add_space()
            node = node.next
            continue
        elif ((child := node.first_child) is not None or tag == "a") and tag not in UNRENDERED:
            block = tag in BLOCKS
            if block and (page.runs or page.hiding):
                page.end_line(depth)
            stack.append((node, block, look, anchor))
            if (depth := depth + 1) > MAX_DEPTH:
                check_depth(depth)
            attributes = node.attributes
            if attributes or tag not in _LAYOUT:
                href = attributes.pop("href") or "" if tag == "a" and "href" in attributes else None
                if not OTHER_STYLING.isdisjoint(attributes):
                    key: tuple[object, ...] = (id(look), tag, *attributes.items())
                else:
                    key = (id(look), tag, attributes.get("style"), attributes.get("class"))
                look = looks.get(key) or looks.setdefault(key, restyle(look, tag, attributes, sheet))
                if href is not None:
                    anchor = page.add_anchor(href, look)
            node = child
            continue
        else:
            block = tag in BLOCKS
            if anchor and tag == "img" and not look.removed:
                _add_picture(anchor, node.attributes)
        if block:
            if page.runs or page.hiding:
                page.end_line(depth)
            elif depth < page.shared_depth:
                page.shared_depth = depth
        node = node.next


def _add_picture(anchor: Anchor, attributes: Mapping[str, str | None]) -> None:
    anchor.alt = anchor.alt or tidy(attributes.get("alt") or "")
    if width := _PIXEL_WIDTH.match(attributes.get("width") or ""):
        anchor.width = max(int(width[0]), anchor.width or 0)


class _Page:
    """The document so far, and the line and the hidden passage that are being written."""

    def __init__(self) -> None:
        self.document = Document()
        self.runs: list[Run] = []
        self.hiding: list[str] = []
        self.shared_depth = 0
        self.labels: dict[Anchor, list[str]] = {}

    def add_anchor(self, href: str, look: Look) -> Anchor:
        anchor = Anchor(href, look, len(self.document.lines))
        self.document.anchors.append(anchor)
        if len(self.document.anchors) > MAX_LINKS:
            check_links(len(self.document.anchors))
        return anchor

    def add_text(self, text: str, look: Look, anchor: Anchor | None) -> None:
        if is_unseen(look, anchor is not None):
            self.hiding.append(text)
            return
        if not text.isascii() and not (text := unpadded(text)).strip():
            if text:
                self.add_space()
            return
        if self.hiding:
            self._end_passage()
        self.runs.append(Run(text if self.runs else text.lstrip(), look, anchor))

    def add_space(self) -> None:
        if self.hiding:
            self.hiding.append(" ")
        if self.runs and not (last := self.runs[-1]).text[-1].isspace():
            last.text += " "

    def end_line(self, depth: int) -> None:
        if self.hiding and self.hiding[-1] != " ":
            self.hiding.append(" ")
        if not self.runs:
            self.shared_depth = min(self.shared_depth, depth)
            return
        runs, self.runs = self.runs, []
        lines = self.document.lines
        texts = []
        for run in runs:
            texts.append(run.text)
            if anchor := run.anchor:
                if anchor.last < 0:
                    anchor.first = len(lines)
                    self.labels[anchor] = [run.text]
                else:
                    self.labels[anchor].append(run.text if anchor.last == len(lines) else " " + run.text)
                anchor.last = len(lines)
        lines.append(Line(single_spaced("".join(texts)), runs, self.shared_depth))
        self.shared_depth = depth

    def _end_passage(self) -> None:
        if passage := single_spaced("".join(self.hiding)):
            self.document.hidden_text.append(passage)
        self.hiding = []

    def finish(self) -> Document:
        self.end_line(0)
        self._end_passage()
        for anchor, label in self.labels.items():
            anchor.text = single_spaced("".join(label))
        return self.document
