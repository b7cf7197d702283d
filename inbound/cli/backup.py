"""The whole library, to a file and back."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

import click
import psycopg

from inbound.db.database import server
from inbound.db.pool import Connection, connect
from inbound.errors import SetupError, describe
from inbound.operations import backup_restore
from inbound.operations.backup import Manifest, back_up
from inbound.settings import load_settings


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
    # Not `with_database`: a backup before an upgrade must take the schema as it is.
    async def run(conninfo: str) -> Manifest:
        async with await connect(conninfo) as connection:
            return await operation(connection, file)

    try:
        with server(load_settings()) as conninfo:
            rows = asyncio.run(run(conninfo)).rows
    except psycopg.Error as error:
        raise SetupError(f"The database failed ({describe(error)}). Check it, and run this again.") from None
    return f"{rows.get('newsletters', 0)} newsletters and {rows.get('links', 0)} links"
