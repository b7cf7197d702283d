"""Finding the messages in files and folders: .eml, Maildir, mbox and Apple Mail's .emlx."""

import codecs
import contextlib
import itertools
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from imapclient import imap_utf7

from inbound.intake.archives.mbox import is_mbox, split_mbox
from inbound.intake.selection import MAX_HEADER_BYTES, Skip, header_fields, why_not_mail

BLOCK_BYTES = 1024 * 1024
_MAIL_FIELDS = {"from", "received", "message-id", "subject"}
_FIRST_LINE = re.compile(rb">?From |[!-9;-~]++[ \t]*+:")
_MAILDIR_DISCARDED = re.compile(r"[:;!]2,[A-Z]*[DT]")  # Windows and macOS copies replace the colon
_EMLX_LENGTH = re.compile(rb"(\d{1,12}) *\r?\n")


@dataclass(frozen=True, slots=True)
class Message:
    place: str
    raw: bytes
    folders: tuple[str, ...] | None  # the names that an archive files it under; None for a saved message


@dataclass(frozen=True, slots=True)
class Refused:
    place: str
    cause: str


def files_under(path: Path, above: tuple[Path, ...] = ()) -> Iterator[Path | Refused]:
    """Unsorted, since a Maildir may hold more names than should be in memory."""
    try:
        if not path.is_dir():
            if not above or path.is_file():
                yield path
        elif (real := path.resolve()) not in above:  # a link may lead in a circle
            maildir = _is_maildir(path)
            with os.scandir(path) as entries:
                for entry in entries:
                    if _may_hold_mail(entry, maildir):
                        yield from files_under(Path(entry), (*above, real))
    except OSError as error:
        yield Refused(str(path), f"{error.strerror}.")


def messages_under(
    root: Path, max_bytes: int, advance: Callable[[int], None]
) -> Iterator[Message | Refused | Skip]:
    """A message past `max_bytes` comes cut short, but still past it. `advance` is told of all bytes read."""
    for path in files_under(root):
        if isinstance(path, Refused):
            yield path
            continue
        try:
            yield from _messages_in(path, root, _blocks_of(path, advance), max_bytes)
        except OSError as error:
            yield Refused(str(path), f"{error.strerror}.")


def _blocks_of(path: Path, advance: Callable[[int], None]) -> Iterator[bytes]:
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            advance(len(block))
            yield block


def _messages_in(
    path: Path, root: Path, blocks: Iterator[bytes], max_bytes: int
) -> Iterator[Message | Refused | Skip]:
    suffix, keep = path.suffix.lower(), max(max_bytes, MAX_HEADER_BYTES)
    in_maildir = path.absolute().parent.name in ("cur", "new") and _is_maildir(path.absolute().parents[1])
    raw = next(blocks, b"").removeprefix(codecs.BOM_UTF8).lstrip()
    if suffix != ".eml" and not in_maildir and is_mbox(raw):
        folders = _folder_names(path, root)
        for number, message in enumerate(split_mbox(itertools.chain([raw], blocks), keep), start=1):
            yield Message(f"{path}, message {number}", message, folders)
        return
    if suffix == ".mbox" and raw:
        yield Refused(str(path), 'This is not an mbox: it does not start with a "From " line and headers.')
        return

    length = _EMLX_LENGTH.match(raw) if suffix == ".emlx" else None
    raw = raw[length.end() :] if length else raw
    chosen = path == root or suffix == ".eml"
    if not (_FIRST_LINE.match(raw) and _MAIL_FIELDS & header_fields(raw).keys()):
        yield Refused(str(path), why_not_mail(raw)) if chosen or in_maildir else Skip.NOT_MAIL
        return
    raw = b"".join([raw, *itertools.islice(blocks, keep // BLOCK_BYTES + 1)])
    raw = raw[: int(length[1])] if length else raw
    if in_maildir:
        flagged = ("Trash",) if _MAILDIR_DISCARDED.search(path.name) else ()
        yield Message(str(path), raw, (*_folder_names(path.absolute().parents[1], root), *flagged))
    else:
        yield Message(str(path), raw, None if chosen else _folder_names(path.parent, root))


def _may_hold_mail(entry: os.DirEntry[str], in_maildir: bool) -> bool:
    if entry.name.startswith("."):
        return entry.is_dir() and _is_maildir(Path(entry))  # Maildir++ hides its folders behind a dot
    if in_maildir:  # which also has unfinished deliveries, and the mail server's indexes
        return entry.name != "tmp" and (entry.is_dir() or entry.name.endswith((".eml", ".mbox")))
    return True


def _is_maildir(folder: Path) -> bool:
    # A copy may have lost the folders that were empty.
    return (folder / "cur").is_dir() or ((folder / "new").is_dir() and (folder / "tmp").is_dir())


def _folder_names(folder: Path, root: Path) -> tuple[str, ...]:
    """The names from `root` down, with the levels of ".INBOX.Spam" and "Trash.mbox" apart."""
    folder, root = folder.absolute(), root.absolute()
    parts = folder.relative_to(root.parent).parts if folder.is_relative_to(root) else (folder.name,)
    return tuple(_decoded(name) for part in parts for name in part.split("."))


def _decoded(name: str) -> str:
    """Mail servers name their folders on disk as IMAP does."""
    with contextlib.suppress(UnicodeError):
        return str(imap_utf7.decode(name.encode("ascii")))
    return name
