"""Listing and re-driving mail that could not be processed."""

from collections.abc import Awaitable, Callable, Sequence

import click

from inbound.cli.output import print_json, print_table
from inbound.cli.running import ROW_ID, with_database
from inbound.db.pool import Connection, Pool
from inbound.intake import failures
from inbound.settings import Settings

Change = Callable[[Connection, Sequence[int] | None], Awaitable[list[int]]]


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@with_database
async def failed(pool: Pool, settings: Settings, as_json: bool) -> None:
    """List dead letters: mail that is kept, but could not be processed."""
    async with pool.connection() as connection:
        letters = await failures.labelled(connection, await failures.dead_letters(connection))
    if as_json:
        print_json(letters)
    elif letters:
        print_table(
            ("Id", "Accepted (UTC)", "Sender", "Subject", "Attempts", "Cause"),
            (
                (
                    dead.id,
                    f"{dead.accepted_at:%Y-%m-%d %H:%M}",
                    dead.sender or dead.envelope_sender,
                    dead.subject,
                    dead.failed_attempts,
                    dead.error + " (dismissed)" * dead.dismissed,
                )
                for dead in letters
            ),
        )
    else:
        click.echo("No dead letters.")


@click.command()
@click.argument("ids", nargs=-1, type=ROW_ID)
@click.option("--all", "everything", is_flag=True, help="Retry every dead letter.")
@with_database
async def retry(pool: Pool, settings: Settings, ids: tuple[int, ...], everything: bool) -> None:
    """Give dead letters a new set of attempts."""
    await _apply(pool, failures.redrive, ids, everything, "Queued again")


@click.command()
@click.argument("ids", nargs=-1, type=ROW_ID)
@click.option("--all", "everything", is_flag=True, help="Dismiss every dead letter.")
@with_database
async def dismiss(pool: Pool, settings: Settings, ids: tuple[int, ...], everything: bool) -> None:
    """Stop `inbound status` reporting dead letters. They are kept, and can still be retried."""
    await _apply(pool, failures.dismiss, ids, everything, "Dismissed")


async def _apply(pool: Pool, change: Change, ids: tuple[int, ...], everything: bool, done: str) -> None:
    if bool(ids) == everything:
        raise click.UsageError("Give either ids from `inbound failed`, or --all.")
    async with pool.connection() as connection:
        changed = await change(connection, None if everything else ids)
    click.echo(f"{done}: {len(changed)}.")
    if unknown := sorted(set(ids) - set(changed)):
        raise click.ClickException(f"No dead letter has the id {', '.join(map(str, unknown))}.")
