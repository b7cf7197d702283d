"""The library, in forms that other programs read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from inbound.cli.running import with_connection
from inbound.db.pool import Connection
from inbound.operations.export.mbox import export_mbox
from inbound.operations.export.notes import export_notes
from inbound.operations.up.host import local_address
from inbound.settings import Settings


@click.group()
def export() -> None:
    """Write the library in a form that other programs read. Safe beside the running service."""


@export.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@with_connection
async def mbox(connection: Connection, settings: Settings, file: Path) -> None:
    """Write every mail, as it came, to FILE. `inbound import FILE` takes them all back."""
    with _progress_bar() as progress:
        count = await export_mbox(connection, file, progress)
    click.echo(f"Wrote {count:,} mails to {file}.")


@export.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@with_connection
async def markdown(connection: Connection, settings: Settings, folder: Path) -> None:
    """Write a note for each liked or saved story to FOLDER. Notes that are there already stay as they are."""
    with _progress_bar() as progress:
        notes = await export_notes(connection, folder, f"http://{local_address(settings.bind)}", progress)
    click.echo(
        f"Wrote {notes.written:,} notes to {folder}."
        + f" {notes.kept:,} were there already." * bool(notes.kept)
    )


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Exporting", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
