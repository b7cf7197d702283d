"""The whole library, to a file and back."""

from functools import partial
from pathlib import Path

import click

from inbound.cli.running import on_any_schema
from inbound.operations.backup.restore import restore as restore_backup
from inbound.operations.backup.write import Manifest, back_up


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the whole library to FILE. Safe beside the running service."""
    manifest = on_any_schema(partial(back_up, path=file), may_create=False)
    click.echo(f"Wrote {_contents(manifest)} to {file}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Read a backup, also one from an older version, into an empty library."""
    manifest = on_any_schema(partial(restore_backup, path=file), may_create=True)
    click.echo(f"Restored {_contents(manifest)}.")
    # A backup has no token and cannot know of a later revocation, and feeds have to survive a move.
    click.echo(
        "With a new API token, all feed addresses are new. If you keep the old token they are as they were "
        "at the backup: on the Feeds page, revoke again any that you revoked since."
    )


def _contents(manifest: Manifest) -> str:
    return f"{manifest.rows.get('newsletters', 0)} newsletters and {manifest.rows.get('links', 0)} links"
