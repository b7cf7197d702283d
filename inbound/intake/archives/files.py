"""Finding the files that may hold mail: in folders, Maildirs and the stores of mail programs."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from imapclient import imap_utf7

from inbound.intake.archives.formats import BLOCK_BYTES, File, Found, Refused, read_file

_MAILDIR_DISCARDED = re.compile(r"[:;!]2,[A-Z]*[DT]")  # Windows and macOS copies replace the colon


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


def messages_under(root: Path, max_bytes: int, advance: Callable[[int], None]) -> Iterator[Found]:
    """A message past `max_bytes` comes cut short, but still past it. `advance` is told of all bytes read."""
    for path in files_under(root):
        if isinstance(path, Refused):
            yield path
            continue
        try:
            yield from read_file(_file_at(path, root), _blocks_of(path, advance), max_bytes)
        except OSError as error:
            yield Refused(str(path), f"{error.strerror}.")


def _blocks_of(path: Path, advance: Callable[[int], None]) -> Iterator[bytes]:
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            advance(len(block))
            yield block


def _file_at(path: Path, root: Path) -> File:
    if path.absolute().parent.name in ("cur", "new") and _is_maildir(maildir := path.absolute().parents[1]):
        flagged = ("Trash",) if _MAILDIR_DISCARDED.search(path.name) else ()
        return File(str(path), (), (*_folder_names(maildir, root), *flagged), in_maildir=True)
    chosen = path == root or path.suffix.lower() == ".eml"
    return File(str(path), _folder_names(path, root), None if chosen else _folder_names(path.parent, root))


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
