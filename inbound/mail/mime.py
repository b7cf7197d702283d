"""A message's parts, as flanker finds them."""

import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType, SimpleNamespace
from typing import Any

from inbound.errors import PermanentFailure
from inbound.mail import headers
from inbound.mail.body.limits import check
from inbound.mail.decoding import undo_transfer_encoding

# Importing flanker's address parser, which is not used here, logs 30 lines and rewrites files in
# site-packages. Its other imports warn of modules that Python has deprecated.
_UNUSED = "flanker.addresslib.address"
_stand_in = ModuleType(_UNUSED)
sys.modules.setdefault(_UNUSED, _stand_in)
with warnings.catch_warnings(action="ignore"):
    from flanker.mime import from_string
    from flanker.mime.message import scanner
if sys.modules[_UNUSED] is _stand_in:
    del sys.modules[_UNUSED]

MAX_PARTS = 2000
MAX_NESTING = 50
MAX_LINES = 1_000_000  # twice as many as the largest message has in base64

_LONGEST_FIELD = 1000  # flanker reads parameters in quadratic time
_STRUCTURE = re.compile(rb"\n(?:--(.*)|(?i:content-type)[ \t]*:(.*(?:\n[ \t].*)*))")
_BOUNDARY = re.compile(rb'(?i:boundary)\s*=\s*(?:"([^"\r\n]+)|([^;\s]+))')
_ENCLOSING = re.compile(rb"\s*(?i:message/|text/rfc822)")
_PLAIN_BYTES = bytes(b if bytes([b]).isalnum() or b in b"-._+" else ord("~") for b in range(256))

# flanker tries its pattern at every character, though it can match only where a line starts so.
TOKEN = scanner._RE_TOKENIZER
_TOKEN_START = re.compile(r"\n[-\r\ncC]")
_BOUNDARY_START = re.compile(r"\n--")


def find_tokens(message: str) -> Iterator[Any]:
    """All but those in a body, which flanker would discard."""
    start = 0
    while True:
        token = TOKEN.match(message, start)
        if token:
            yield token
        following = (_BOUNDARY_START if token and token["empty"] else _TOKEN_START).search(message, start)
        if not following:
            return
        start = following.start() + 1


scanner._RE_TOKENIZER = SimpleNamespace(finditer=find_tokens)


@dataclass(frozen=True, slots=True)
class Part:
    media_type: str
    parameters: dict[str, str]
    header: headers.Header
    body: memoryview
    children: list["Part"]

    def content(self) -> bytes:
        return undo_transfer_encoding(bytes(self.body), self.header.get("content-transfer-encoding"))

    def leaves(self) -> Iterator["Part"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()


def read_parts(raw: bytes) -> Part:
    """An attached message is a leaf. Raises PermanentFailure for a message past a limit."""
    raw = headers.with_line_feeds(raw)
    check(raw.count(b"\n") if len(raw) > MAX_LINES else 0, MAX_LINES, "lines")
    header = headers.split(raw)
    raw = raw[header.start :]
    repaired = _repaired(raw)
    try:
        # Given bytes, flanker would guess one charset for all parts. Latin-1 keeps each byte as it is.
        root = from_string(repaired.decode("latin-1"))
    except Exception as error:  # it has no one error for what it cannot read
        if isinstance(error.__cause__, RecursionError):
            check(sys.maxsize, MAX_NESTING, "levels of MIME nesting")
        return Part("text/plain", {}, header, memoryview(raw)[header.body_start - header.start :], [])
    return _part(root, raw, "text/plain", 0)


def _part(node: Any, raw: bytes, default_type: str, depth: int) -> Part:
    check(depth, MAX_NESTING, "levels of MIME nesting")
    # flanker's public `body` is decoded by guessing, so its private offsets are used to find the bytes.
    start, end = node._container.start, len(raw) if node.parts else node._container.end + 1
    header = headers.split(raw, start, end)
    if header.body_start - header.start > headers.MAX_HEADER_BYTES:
        raise PermanentFailure(
            f"The mail is past the header size limit of {headers.MAX_HEADER_BYTES:,} bytes."
        )
    declared = header.get("content-type").partition(";")[0].strip().lower() or default_type
    media_type = declared if declared.startswith("message/") else node.content_type.value
    inner_default = "message/rfc822" if media_type == "multipart/digest" else "text/plain"
    children = [_part(child, raw, inner_default, depth + 1) for child in node.parts]
    return Part(
        media_type, node.content_type.params, header, memoryview(raw)[header.body_start : end], children
    )


def _repaired(raw: bytes) -> bytes:
    """Without what flanker refuses or misreads. No byte moves, so its offsets hold for `raw`."""
    raw = b"\n" + raw
    repaired, lines = bytearray(raw), list(_STRUCTURE.finditer(raw))
    dashed = [line[1].rstrip() for line in lines if line[1] is not None]
    delimiters, boundaries = set(dashed), set()
    for line in lines:
        if line[1] is not None:  # blanks after a boundary: flanker skips only tabs
            name = line[1].rstrip().translate(_PLAIN_BYTES)
            repaired[line.start(1) : line.end(1)] = name + line[1][len(name) :].replace(b" ", b"\t")
            continue
        value = line[2][:_LONGEST_FIELD]
        found = _BOUNDARY.search(value)
        boundary = (found[1] or found[2]).rstrip() if found else None
        if _ENCLOSING.match(value):  # one fault in an attached message would cost the whole mail
            value = b"x/x"
        elif value.lstrip().lower().startswith(b"multipart") and found and boundary in delimiters:
            boundaries.add(boundary)  # flanker reads only the plainest boundaries
            kind = re.split(rb"[;\s]", value.lstrip())[0]
            value = b"%b;boundary=%b" % (kind, (boundary or b"").translate(_PLAIN_BYTES))
        elif value.lstrip().lower().startswith(b"multipart"):  # its first boundary never comes
            value = b"text/plain"
        room = len(line[0].rstrip(b"\r"))
        repaired[line.start() : line.start() + room] = (b"\nContent-Type:" + value).ljust(room, b"\0")[:room]
    check(sum(name in boundaries for name in dashed), MAX_PARTS, "MIME parts")
    return bytes(repaired[1:])
