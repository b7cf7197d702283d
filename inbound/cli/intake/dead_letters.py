"""Listing and re-driving mail that could not be processed."""

import click

from inbound.cli.options import JSON, chosen, ids_or_all, report
from inbound.cli.output import print_list
from inbound.cli.running import with_connection
from inbound.db.pool import Connection
from inbound.intake import failures
from inbound.intake.refusals import dismiss_refusals
from inbound.settings import Settings

_SOURCE = "ids from `inbound failed`"


@click.command()
@JSON
@with_connection
async def failed(connection: Connection, settings: Settings, as_json: bool) -> None:
    """List dead letters: mail that is kept, but could not be processed."""
    letters = await failures.labelled(connection, await failures.dead_letters(connection))
    print_list(letters, _row, "No dead letters.", as_json)


def _row(dead: failures.DeadLetter) -> dict[str, object]:
    return {
        "Id": dead.id,
        "Accepted (UTC)": f"{dead.accepted_at:%Y-%m-%d %H:%M}",
        "Sender": dead.sender or dead.envelope_sender,
        "Subject": dead.subject,
        "Attempts": dead.failed_attempts,
        "Cause": dead.error + " (dismissed)" * dead.dismissed,
    }


@click.command()
@ids_or_all("ids", "Retry every dead letter.")
@with_connection
async def retry(connection: Connection, settings: Settings, ids: tuple[int, ...], everything: bool) -> None:
    """Give dead letters a new set of attempts."""
    queued = await failures.redrive(connection, chosen(ids, everything, _SOURCE))
    report("Queued {} again.", ids, queued, "dead letter")


@click.command()
@ids_or_all("ids", "Dismiss every dead letter.")
@click.option("--refused", is_flag=True, help="Stop reporting the mail that has been refused so far.")
@with_connection
async def dismiss(
    connection: Connection, settings: Settings, ids: tuple[int, ...], everything: bool, refused: bool
) -> None:
    """Stop `inbound status` reporting dead letters. They are kept, and can still be retried."""
    if refused:
        await dismiss_refusals(connection)
        click.echo("Refused mail is no longer reported.")
    if ids or everything or not refused:
        dismissed = await failures.dismiss(connection, chosen(ids, everything, _SOURCE))
        report("Dismissed {}.", ids, dismissed, "dead letter")
