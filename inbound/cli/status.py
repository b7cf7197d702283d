"""The pipeline's health, for a person or a monitor."""

from datetime import timedelta

import click

from inbound.cli.options import JSON
from inbound.cli.output import print_json
from inbound.cli.running import with_connection
from inbound.db.pool import Connection
from inbound.operations.status.report import Status, read_status
from inbound.settings import Settings
from inbound.text.clean import printable


@click.command()
@JSON
@with_connection
async def status(connection: Connection, settings: Settings, as_json: bool) -> None:
    """Show the pipeline's health. Exits with status 1 when something needs a person."""
    found = await read_status(connection, settings)
    if as_json:
        print_json(found)
    else:
        for name, value in _lines(found).items():
            click.echo(f"{name:14}{value or 'none'}")
        click.echo()
        for trouble in found.troubles:
            if not trouble.needs_a_person:
                click.secho(printable(str(trouble)), fg="yellow")
        for problem in found.problems or ["Nothing needs attention."]:
            click.secho(printable(problem), fg="red" if found.problems else "green")
    if found.problems:
        raise click.exceptions.Exit(1)


def _lines(found: Status) -> dict[str, str]:
    oldest = timedelta(seconds=round(found.oldest_wait_seconds))
    return {
        "Live workers": f"{found.live_workers}",
        "Waiting mail": f"{found.queue_depth:,}"
        + (f", the oldest for {oldest}" if found.queue_depth else ""),
        "Dead letters": f"{found.dead_letters:,}",
        "Held mail": f"{found.held:,}",
        "Webhooks": f"{found.owed_deliveries:,} owed, {found.given_up_deliveries:,} given up",
        "Accepts": _outcomes(found.accepts),
        "Attempts": _outcomes(found.attempts),
        "Mean times": ", ".join(f"{stage.name} {stage.mean_seconds * 1000:.1f} ms" for stage in found.stages),
    }


def _outcomes(totals: dict[str, int]) -> str:
    return ", ".join(f"{total:,} {outcome}" for outcome, total in totals.items() if total)
