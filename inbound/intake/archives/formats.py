"""The messages in one file: .eml, mbox or Apple Mail's .emlx."""

import codecs
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from inbound.intake.archives.mbox import EXPORTED, is_mbox, split_mbox
from inbound.intake.selection import Skip
from inbound.mail import headers

BLOCK_BYTES = 1024 * 1024
_MAIL_FIELDS = ("from", "received", "message-id", "subject")
_FIRST_LINE = re.compile(rb">?From |[!-9;-~]++[ \t]*+:")
_BARE_CR_FIRST = re.compile(rb"[^\r\n]*+\r++[^\n]")  # the line ends of classic Mac OS
_EMLX_LENGTH = re.compile(rb"(\d{1,12}) *\r?\n")
_SAVE_THE_MESSAGE = "Save the message itself from your mail program, as an .eml file."
_NOT_AN_MBOX = 'This is not an mbox: it has no "From " line and headers first. Name a single message .eml.'


@dataclass(frozen=True, slots=True)
class Message:
    place: str
    raw: bytes
    folders: tuple[str, ...] | None  # the names that an archive files it under; None for a saved message


@dataclass(frozen=True, slots=True)
class Refused:
    place: str
    cause: str


@dataclass(frozen=True, slots=True)
class Skipped:
    place: str
    reason: Skip


@dataclass(frozen=True, slots=True)
class File:
    name: str
    mbox_folders: tuple[str, ...] | None  # its messages' folders if it turns out to be an mbox
    folders: tuple[str, ...] | None  # and if it is one message
    in_maildir: bool = False


Found = Message | Refused | Skipped


def read_file(file: File, blocks: Iterator[bytes], max_bytes: int) -> Iterator[Found]:
    """What a file holds is told by its content: a name is easily wrong."""
    name, keep = file.name.lower(), max(max_bytes, headers.MAX_HEADER_BYTES)
    start = next(blocks, b"").removeprefix(codecs.BOM_UTF8).lstrip()
    if _BARE_CR_FIRST.match(start):
        start, blocks = _with_line_feeds(start), map(_with_line_feeds, blocks)
    if not file.in_maildir and is_mbox(start):
        file = replace(file, mbox_folders=None) if start.startswith(EXPORTED) else file
        yield from _read_mbox(file, split_mbox(itertools.chain([start], blocks), keep))
        return
    length = _EMLX_LENGTH.match(start) if name.endswith(".emlx") else None
    start = start[length.end() :] if length else start
    if name.endswith(".mbox") and start:
        yield Refused(file.name, _NOT_AN_MBOX)
    elif _FIRST_LINE.match(start) and any(map(headers.split(start).all, _MAIL_FIELDS)):
        raw = b"".join([start, *itertools.islice(blocks, keep // BLOCK_BYTES + 1)])
        yield Message(file.name, raw[: int(length[1])] if length else raw, file.folders)
    elif file.folders is None or file.in_maildir:
        yield Refused(file.name, why_not_mail(start))
    else:
        yield Skipped(file.name, Skip.NOT_MAIL)


def why_not_mail(start: bytes) -> str:
    if start.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        return "This is a compressed archive. Unpack it first."
    if start.startswith((b"\xd0\xcf\x11\xe0", b"!BDN")):
        return "This is in Outlook's own format. Convert it to .eml or mbox first."
    if start.startswith(b"%PDF"):
        return f"This is a PDF, not mail. {_SAVE_THE_MESSAGE}"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "This was saved as UTF-16 text. Export the message again, unchanged."
    if not start:
        return "The file is empty."
    return f"This is not mail: it does not start with mail headers. {_SAVE_THE_MESSAGE}"


def _read_mbox(file: File, messages: Iterator[bytes]) -> Iterator[Message]:
    first_two = list(itertools.islice(messages, 2))
    if len(first_two) == 1 and file.name.lower().endswith(".eml"):  # saved with a pipe's From line
        yield Message(file.name, first_two[0], None)
        return
    for number, raw in enumerate(itertools.chain(first_two, messages), start=1):
        yield Message(f"{file.name}, message {number}", raw, file.mbox_folders)


def _with_line_feeds(block: bytes) -> bytes:
    return block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
