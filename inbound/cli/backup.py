"""The whole library, to a file and back."""

from collections.abc import Awaitable, Callable
from pathlib import Path

import click

from inbound.cli.running import on_any_schema
from inbound.db.pool import Connection
from inbound.operations.backup import restore as backup_restore
from inbound.operations.backup.write import Manifest, back_up


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the whole library to FILE. Safe beside the running service."""
    click.echo(f"Wrote {_run(back_up, file)} to {file}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Read a backup, also one from an older version, into an empty library."""
    click.echo(f"Restored {_run(backup_restore.restore, file)}.")


def _run(operation: Callable[[Connection, Path], Awaitable[Manifest]], file: Path) -> str:
    rows = on_any_schema(lambda connection: operation(connection, file)).rows
    return f"{rows.get('newsletters', 0)} newsletters and {rows.get('links', 0)} links"
