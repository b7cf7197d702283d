"""Feeds html5lib whole tags and runs of text. Its own tokenizer takes one character at a time."""

import re
from collections import deque
from collections.abc import Iterator
from html import unescape
from html.entities import html5
from io import IncrementalNewlineDecoder
from typing import Any

from html5lib._tokenizer import HTMLTokenizer
from html5lib.constants import asciiUpper2Lower, tokenTypes

from inbound.mail.body.grammar import ATTRIBUTE, COMMENT, TAG

# A tag is taken to its first ">", which is all of it unless a quoted value holds one.
_TOKEN = re.compile(rf"(?P<tag></?[a-zA-Z][^>]*+>?)|(?P<space>[ \t\n\f]++)|(?P<text>[^<]++)|{COMMENT}", re.S)
_TAG = re.compile(TAG)
_NUMBER = r"&#(?:([0-9]+)|[xX]([0-9a-fA-F]+));?"
_IN_TEXT = re.compile(rf"{_NUMBER}|&[a-zA-Z0-9]+;?")
_IN_ATTRIBUTE = re.compile(rf"{_NUMBER}|&[a-zA-Z0-9]++(?:;|(?!=))")
# html5lib fails on a number this long, and takes quadratic time over such a doctype or end tag.
_ENDLESS = (
    re.compile(r"(&#[0-9]{99})[0-9]+"),
    re.compile(r"(<!(?i:doctype)[^>]{999})[^>]+"),
    re.compile(r"(</[a-zA-Z]{999})[a-zA-Z]+"),
)
_BOXES = frozenset({"table", "tbody", "tr", "td", "div", "p"})
_SPACE, _TEXT, _START, _END, _COMMENT = (
    tokenTypes[name] for name in ("SpaceCharacters", "Characters", "StartTag", "EndTag", "Comment")
)


class Tokenizer(HTMLTokenizer):
    """Doctypes, raw text and stray `<` are left to the stock states, which read the same stream."""

    def __init__(self, html: str, parser: Any) -> None:
        super().__init__("", parser=parser)
        html = IncrementalNewlineDecoder(None, translate=True).decode(html, final=True)
        for endless in _ENDLESS:
            html = endless.sub(r"\1", html)
        self.stream.chunk, self.stream.chunkSize = html, len(html)

    def __iter__(self) -> Iterator[Any]:
        self.tokenQueue = deque()
        stream, tree, between_tags = self.stream, self.parser.tree, self.dataState
        tags: dict[str, dict[str, Any]] = {}  # by their source: a mail repeats most of them
        while True:
            found = _TOKEN.match(stream.chunk, stream.chunkOffset) if self.state == between_tags else None
            if found is None:
                if not self.state():
                    return
                while self.tokenQueue:
                    yield self.tokenQueue.popleft()
                continue
            stream.chunkOffset = found.end()
            source, kind = found[0], found.lastgroup
            if kind == "tag":
                if (known := tags.get(source)) is None:
                    whole = _TAG.match(stream.chunk, found.start())
                    if not (whole and whole[4]):  # cut off by the end of the mail
                        return
                    known = tags[whole[0]] = _tag(*whole.groups())
                    stream.chunkOffset = whole.end()
                tag: Any = known.copy()
                tag["data"] = known["data"].copy()
                self.currentToken = tag  # raw text ends at the end tag of this name
                yield tag
            elif kind == "text":
                yield {"type": _TEXT, "data": _IN_TEXT.sub(_in_text, source) if "&" in source else source}
            elif kind != "space":
                yield {"type": _COMMENT, "data": ""}
            elif not _only_indents(tree, stream):
                yield {"type": _SPACE, "data": source}


def _tag(slash: str, name: str, attributes: str, ending: str) -> dict[str, Any]:
    return {
        "type": _END if slash else _START,
        "name": name if name.islower() else name.translate(asciiUpper2Lower),
        "data": _attributes(attributes) if attributes else {},
        "selfClosing": ending.endswith("/>"),
        "selfClosingAcknowledged": False,
    }


def _only_indents(tree: Any, stream: Any) -> bool:
    """Space between one box and the next tag shows nothing, and is a third of a mail's tokens."""
    if not tree.openElements or (tree.activeFormattingElements and tree.activeFormattingElements[-1]):
        return False
    box = tree.openElements[-1]
    after_box = box.name in _BOXES and (box.last_child is None or box.last_child.name in _BOXES)
    return after_box and stream.chunk.startswith(("<t", "</", "<d", "<p"), stream.chunkOffset)


def _attributes(source: str) -> dict[str, str]:
    attributes: dict[str, str] = {}
    for name, value in ATTRIBUTE.findall(source):
        if value.startswith(('"', "'")):
            value = value[1:-1]
        if "&" in value:
            as_in_urls = value.count("&") == value.count("&amp;")
            value = value.replace("&amp;", "&") if as_in_urls else _IN_ATTRIBUTE.sub(_in_attribute, value)
        attributes.setdefault(name if name.islower() else name.translate(asciiUpper2Lower), value)
    return attributes


def _in_text(reference: re.Match[str]) -> str:
    if not reference.lastindex:
        return html5.get(reference[0][1:]) or unescape(reference[0])
    # `unescape` drops control characters, which a parser keeps.
    return unescape(reference[0]) or chr(int(reference[1]) if reference[1] else int(reference[2], 16))


def _in_attribute(reference: re.Match[str]) -> str:
    """Here only a whole name counts, so that `?a=1&copyright` stays as it is."""
    return _in_text(reference) if reference.lastindex else html5.get(reference[0][1:], reference[0])
