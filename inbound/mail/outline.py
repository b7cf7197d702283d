"""Abridges a message to the lines that give its structure, and repairs those that flanker refuses.

flanker tests every character of what it is given, so it gets the delimiters and Content-Type fields alone.
Each field carries a `section` parameter that leads back to the part's own bytes.
"""

import re
from dataclasses import dataclass

from inbound.errors import PermanentFailure
from inbound.mail.headers import Fields, read_fields

MAX_PARTS = 2000
MAX_NESTING = 50
MAX_HEADER_BYTES = 512 * 1024

# A byte-order mark, blank lines, and the "From " line of a pipe or an mbox.
_LEAD = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:>?From (?![ \t]*:).*\n)?")
_FIELD_NAME = re.compile(rb"[!-9;=?-~]{1,200}[ \t]*:(?!//)")
_BLANK_LINE = re.compile(rb"\n\r*\n")
_DASHED_LINE = re.compile(rb"\n--(.+)")
_MEDIA_TYPE = re.compile(r"[a-z0-9.+-]{1,100}/[a-z0-9.+-]{1,100}")
_PARAMETER = re.compile(
    r"""[;\s](boundary|charset|format|delsp)\s*=\s*(?:"([^"]*)|([^;\s]+))""", re.IGNORECASE
)
_UNQUOTABLE = re.compile(r"[^ !#-\[\]-~]|=\?")


@dataclass(frozen=True, slots=True)
class Section:
    """What lies between two delimiters."""

    media_type: str
    fields: Fields
    body: memoryview


def outline(raw: bytes) -> tuple[str, list[Section]]:
    """The text for flanker, and the sections that it refers to. The first holds the message's own header."""
    lines: list[str] = []
    sections: list[Section] = []
    depths: dict[bytes, int] = {}  # of each boundary declared so far
    lead = _LEAD.match(raw)
    start, depth = lead.end() if lead else 0, 0
    while True:
        if len(sections) > MAX_PARTS:
            raise PermanentFailure(f"the message is over the limit of {MAX_PARTS} MIME parts")
        fields, start = _header(raw, start, depths)
        media_type, parameters = _content_type(fields.get("content-type", ""))
        boundary = (
            parameters.get("boundary", "").encode("latin-1") if media_type.startswith("multipart/") else b""
        )
        if boundary:
            if depth == MAX_NESTING:
                raise PermanentFailure(f"the message is over the MIME nesting limit of {MAX_NESTING} levels")
            depths[boundary] = depth + 1
        delimiter = _next_delimiter(raw, max(start - 1, 0), len(raw), depths)
        if media_type.startswith("multipart/") and not (delimiter and delimiter[1].rstrip() == boundary):
            media_type = "text/plain"  # its first boundary never comes
        end = delimiter.start() - (raw[delimiter.start() - 1] == 13) if delimiter else len(raw)
        lines.append(_field_for_flanker(media_type, parameters, len(sections)))
        sections.append(Section(media_type, fields, memoryview(raw)[start : max(start, end)]))
        while delimiter and (name := delimiter[1].rstrip()) not in depths:  # a closing one
            if depths.pop(name[:-2]) > 1:
                lines.append(f"--{_quotable(name[:-2].decode('latin-1'))}--\n")
            delimiter = _next_delimiter(raw, delimiter.end(), len(raw), depths)
        if not delimiter:
            return "".join(lines), sections
        lines.append(f"--{_quotable(name.decode('latin-1'))}\n")
        start, depth = delimiter.end() + 1, depths[name]


def _header(raw: bytes, start: int, depths: dict[bytes, int]) -> tuple[Fields, int]:
    """A section's fields, and where its body starts."""
    if not _FIELD_NAME.match(raw, start):
        blank = _BLANK_LINE.match(raw, max(start - 1, 0))
        return {}, blank.end() if blank else start
    limit = start + MAX_HEADER_BYTES
    blank = _BLANK_LINE.search(raw, start, limit)
    end = blank.end() if blank else len(raw)
    if delimiter := _next_delimiter(raw, start, min(end, limit), depths):
        end = delimiter.start() + 1
    if end > limit:
        raise PermanentFailure(f"a header is over the size limit of {MAX_HEADER_BYTES // 1024} kB")
    return read_fields(raw[start:end]), end


def _next_delimiter(raw: bytes, start: int, end: int, depths: dict[bytes, int]) -> re.Match[bytes] | None:
    if depths:
        for line in _DASHED_LINE.finditer(raw, start, end):
            name = line[1].rstrip()
            if name in depths or (name.endswith(b"--") and name[:-2] in depths):
                return line
    return None


def _content_type(value: str) -> tuple[str, dict[str, str]]:
    media_type = _MEDIA_TYPE.search(value.partition(";")[0].lower())
    found = reversed(_PARAMETER.findall(value))
    parameters = {name.lower(): (quoted or bare).rstrip() for name, quoted, bare in found}
    return media_type[0] if media_type else "text/plain", parameters


def _field_for_flanker(media_type: str, parameters: dict[str, str], section: int) -> str:
    # flanker refuses a whole message over a fault in an attached one, so those are read on their own.
    if media_type.startswith("message/") or media_type == "text/rfc822-headers":
        media_type = "application/octet-stream"
    quoted = "".join(f'; {name}="{_quotable(value)}"' for name, value in parameters.items() if value)
    return f"Content-Type: {media_type}; section={section}{quoted}\n\n"


def _quotable(value: str) -> str:
    return _UNQUOTABLE.sub("_", value[:200])
