"""What `inbound connect` asks: which folders to follow, and from what date."""

import sys
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from typing import TypeVar

import click

from inbound.errors import SetupError
from inbound.intake.imap.account import Folder
from inbound.text.clean import printable

INBOX_DAYS = 30  # how far back an inbox is read unless the reader says otherwise
# Folders that hold private mail too, by name or by their special use (RFC 6154).
_MIXED = {"inbox", "archive", "all mail", r"\all", r"\archive", r"\flagged", r"\important"}
_MIXED |= {r"\sent", r"\drafts", r"\junk", r"\trash"}

T = TypeVar("T")


def chosen_folders(
    offered: dict[str, set[str]], given: tuple[str, ...], only_newsletters: bool | None
) -> tuple[Folder, ...]:
    by_name = {name.lower(): name for name in offered} | {name: name for name in offered}
    by_number = {str(number): name for number, name in enumerate(offered, start=1)}
    for number, name in by_number.items():
        click.echo(f"{number:>4}  {printable(name)}")

    def folder(wanted: str) -> Folder:
        if not (found := by_name.get(wanted) or by_name.get(wanted.lower())):
            raise SetupError(f"There is no folder {printable(wanted)!r}. Choose among those listed.")
        mixed = not _MIXED.isdisjoint({found.lower(), *offered[found]})
        return Folder(found, mixed if only_newsletters is None else only_newsletters)

    def folders_in(answer: str) -> list[Folder]:
        parts = [answer] if answer in offered else map(str.strip, answer.strip(",").split(","))
        return [folder(by_number.get(part, part)) for part in parts]

    question, default = (
        "Folders to follow, by number or name, with commas",
        by_name.get("newsletters", "INBOX"),
    )
    return tuple(dict.fromkeys(map(folder, given) if given else _ask_for(folders_in, question, default)))


def start_date(given: str | None, folders: tuple[Folder, ...]) -> date | None:
    lately = datetime.now(UTC).date() - timedelta(days=INBOX_DAYS)

    def date_in(answer: str) -> date | None:
        try:
            return None if answer.lower() == "all" else date.fromisoformat(answer)
        except ValueError:
            raise SetupError(f"{printable(answer)!r} is no date. Write it like {lately}, or all.") from None

    default = str(lately) if any(folder.only_newsletters for folder in folders) else "all"
    return date_in(given) if given else _ask_for(date_in, "Take mail since (YYYY-MM-DD, or all)", default)


def _ask_for(read: Callable[[str], T], question: str, default: str) -> T:
    """A person is asked again after a slip, and need not sign in anew."""
    while True:
        try:
            return read(ask(question, default))
        except SetupError as error:
            if not sys.stdin.isatty():
                raise
            click.echo(error)


def ask(question: str, default: str | None = None) -> str:
    """Where a script gives no more answers, the default stands."""
    try:
        return str(click.prompt(question, default)).strip()
    except click.Abort as abort:
        if default is None or sys.stdin.isatty() or isinstance(abort.__context__, KeyboardInterrupt):
            raise
        click.echo(default)
        return default
