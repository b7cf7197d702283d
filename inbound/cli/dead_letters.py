"""Listing and re-driving mail that could not be processed."""

import click

from inbound.cli.output import print_json, print_table
from inbound.cli.running import ROW_ID, with_database
from inbound.db.pool import Pool
from inbound.intake.failures import dead_letters, redrive
from inbound.settings import Settings


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@with_database
async def failed(pool: Pool, settings: Settings, as_json: bool) -> None:
    """List dead letters: mail that is kept, but could not be processed."""
    async with pool.connection() as connection:
        letters = await dead_letters(connection)
    if as_json:
        print_json(letters)
    elif letters:
        print_table(
            ("Id", "Accepted (UTC)", "Sender", "Attempts", "Cause"),
            (
                (
                    dead.id,
                    f"{dead.accepted_at:%Y-%m-%d %H:%M}",
                    dead.envelope_sender,
                    dead.failed_attempts,
                    dead.error,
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
    if bool(ids) == everything:
        raise click.UsageError("Give either ids from `inbound failed`, or --all.")
    async with pool.connection() as connection:
        queued = await redrive(connection, None if everything else ids)
    click.echo(f"Queued again: {len(queued)}.")
    if unknown := sorted(set(ids) - set(queued)):
        raise click.ClickException(f"No dead letter has the id {', '.join(map(str, unknown))}.")
