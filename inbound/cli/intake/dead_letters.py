"""Listing and re-driving mail that could not be processed."""

from collections.abc import Awaitable, Callable, Sequence

import click

from inbound.cli.choosing import chosen, ids_or_all, report
from inbound.cli.output import print_json, print_table
from inbound.cli.running import with_database
from inbound.db.pool import Connection, Pool
from inbound.intake import failures
from inbound.intake.refusals import dismiss_refusals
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
@ids_or_all("ids", "Retry every dead letter.")
@with_database
async def retry(pool: Pool, settings: Settings, ids: tuple[int, ...], everything: bool) -> None:
    """Give dead letters a new set of attempts."""
    await _apply(pool, failures.redrive, ids, everything, "Queued again")


@click.command()
@ids_or_all("ids", "Dismiss every dead letter.")
@click.option("--refused", is_flag=True, help="Stop reporting the mail that has been refused so far.")
@with_database
async def dismiss(
    pool: Pool, settings: Settings, ids: tuple[int, ...], everything: bool, refused: bool
) -> None:
    """Stop `inbound status` reporting dead letters. They are kept, and can still be retried."""
    if refused:
        async with pool.connection() as connection:
            await dismiss_refusals(connection)
        click.echo("Refused mail is no longer reported.")
    if ids or everything or not refused:
        await _apply(pool, failures.dismiss, ids, everything, "Dismissed")


async def _apply(pool: Pool, change: Change, ids: tuple[int, ...], everything: bool, done: str) -> None:
    wanted = chosen(ids, everything, "ids from `inbound failed`")
    async with pool.connection() as connection:
        report(done, ids, await change(connection, wanted), "dead letter")
