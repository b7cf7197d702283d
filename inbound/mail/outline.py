"""Abridges a message to the lines that give its structure, and repairs those that flanker refuses.

flanker tests every character of what it is given, so it gets the delimiters and Content-Type fields alone.
A leaf is given the type `section/N`, which leads back to its own fields and bytes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from os.path import commonprefix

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
_BLANK_OR_DASHED_LINE = re.compile(rb"\n(?:\r*\n|--(.+))")
_MEDIA_TYPE = re.compile(r"[a-z0-9.+-]{1,100}/[a-z0-9.+-]{1,100}")
_PARAMETER = re.compile(
    r"""[;\s](boundary|charset|format|delsp)\s*=\s*(?:"([^"]*)|([^;\s]+))""", re.IGNORECASE
)
_UNQUOTABLE = re.compile(r"[^ !#-\[\]-~]|=\?")


@dataclass(frozen=True, slots=True)
class Section:
    """What lies between two delimiters."""

    media_type: str
    parameters: dict[str, str]
    fields: Fields
    body: memoryview


def outline(raw: bytes) -> tuple[str, list[Section]]:
    """The text for flanker, and the sections that it refers to. The first holds the message's own header."""
    lines: list[str] = []
    sections: list[Section] = []
    boundaries: list[bytes] = []  # those that are open, outermost first
    lead = _LEAD.match(raw)
    start = lead.end() if lead else 0
    while len(sections) <= MAX_PARTS:
        fields, start = _header(raw, start, boundaries)
        media_type, parameters = _content_type(fields.get("content-type", ""))
        multipart = media_type.startswith("multipart/")
        own = [parameters["boundary"].encode("latin-1")] if multipart and parameters.get("boundary") else []
        delimiter = _next_delimiter(raw, max(start - 1, 0), boundaries + own)
        if delimiter and delimiter[1].rstrip() in own:
            boundaries += own
        elif multipart:  # its first boundary never comes
            media_type = "text/plain"
            delimiter = _next_delimiter(raw, max(start - 1, 0), boundaries)
        if len(boundaries) > MAX_NESTING:
            raise PermanentFailure(f"The mail is past the MIME nesting limit of {MAX_NESTING} levels.")

        end = delimiter.start() - raw.endswith(b"\r", 0, delimiter.start()) if delimiter else len(raw)
        lines.append(_field_for_flanker(media_type, parameters, len(sections)))
        sections.append(Section(media_type, parameters, fields, memoryview(raw)[start : max(start, end)]))

        while delimiter and (name := delimiter[1].rstrip()) not in boundaries:  # a closing one
            lines += _close_within(name[:-2], boundaries)
            lines.append(_delimiter_for_flanker(boundaries.pop(), "--"))
            delimiter = _next_delimiter(raw, delimiter.end(), boundaries)
        if not delimiter:
            return "".join(lines), sections
        lines += _close_within(name, boundaries)
        lines.append(_delimiter_for_flanker(name))
        start = delimiter.end() + 1
    raise PermanentFailure(f"The mail is past the limit of {MAX_PARTS:,} MIME parts.")


def _header(raw: bytes, start: int, boundaries: list[bytes]) -> tuple[Fields, int]:
    """A section's fields, and where its body starts."""
    if not _FIELD_NAME.match(raw, start):
        blank = _BLANK_LINE.match(raw, max(start - 1, 0))
        return {}, blank.end() if blank else start
    limit = start + MAX_HEADER_BYTES
    names = _delimiter_names(boundaries)
    for line in _BLANK_OR_DASHED_LINE.finditer(raw, start, limit):
        if line[1] is None or line[1].rstrip() in names:
            return read_fields(raw[start : line.start()]), line.start() + 1 if line[1] else line.end()
    if len(raw) > limit:
        raise PermanentFailure(f"The mail is past the header size limit of {MAX_HEADER_BYTES // 1024} kB.")
    return read_fields(raw[start:]), len(raw)


def _next_delimiter(raw: bytes, start: int, boundaries: list[bytes]) -> re.Match[bytes] | None:
    if not boundaries:
        return None
    names = _delimiter_names(boundaries)
    # The longer the needle, the further each step of the search leaps.
    opening = b"\n--" + (commonprefix(boundaries) or b"")  # noqa: RUF071 (these are not paths)
    while (start := raw.find(opening, start)) >= 0:
        if (line := _DASHED_LINE.match(raw, start)) and line[1].rstrip() in names:
            return line
        start += 1
    return None


def _delimiter_names(boundaries: list[bytes]) -> set[bytes]:
    return {boundary + ending for boundary in boundaries for ending in (b"", b"--")}


def _close_within(boundary: bytes, boundaries: list[bytes]) -> Iterator[str]:
    """Closing delimiters that the sender left out, or flanker would nest later parts wrongly."""
    while boundaries[-1] != boundary:
        yield _delimiter_for_flanker(boundaries.pop(), "--")


def _delimiter_for_flanker(boundary: bytes, ending: str = "") -> str:
    return f"--{_quotable(boundary.decode('latin-1'))}{ending}\n"


def _content_type(value: str) -> tuple[str, dict[str, str]]:
    media_type = _MEDIA_TYPE.search(value[:200].partition(";")[0].lower())
    found = reversed(_PARAMETER.findall(value))
    parameters = {name.lower(): (quoted or bare).rstrip(" \t") for name, quoted, bare in found}
    return media_type[0] if media_type else "text/plain", parameters


def _field_for_flanker(media_type: str, parameters: dict[str, str], section: int) -> str:
    if media_type.startswith("multipart/"):
        return f'Content-Type: {media_type}; boundary="{_quotable(parameters["boundary"])}"\n\n'
    # An attached message is a leaf too: flanker refuses a whole message over a fault in one.
    return f"Content-Type: section/{section}\n\n"


def _quotable(value: str) -> str:
    return _UNQUOTABLE.sub("_", value[:200])
