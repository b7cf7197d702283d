"""Events that a webhook receiver has not taken."""

from urllib.parse import urlsplit

import click

from inbound.cli.choosing import chosen, ids_or_all, report
from inbound.cli.output import print_json, print_table
from inbound.cli.running import with_database
from inbound.db.pool import Pool
from inbound.events import deliveries
from inbound.settings import Settings

TABLE_ROWS = 100
_SOURCE = "events from `inbound webhooks`"


@click.group(invoke_without_command=True)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.pass_context
def webhooks(context: click.Context, as_json: bool) -> None:
    """List the events that a receiver has not taken: still owed, or given up."""
    if not context.invoked_subcommand:
        _list(as_json)


@with_database
async def _list(pool: Pool, settings: Settings, as_json: bool) -> None:
    async with pool.connection() as connection:
        undelivered = await deliveries.undelivered(connection)
    hosts = {deliveries.receiver_id(url): urlsplit(url).hostname for url in settings.webhook_urls}
    if as_json:
        print_json(undelivered)
    elif undelivered:
        print_table(
            ("Event", "Type", "Receiver", "Attempts", "Last error", "Next attempt (UTC)"),
            (
                (
                    delivery.event_id,
                    delivery.type,
                    f"{delivery.receiver} ({hosts.get(delivery.receiver, 'no longer set')})",
                    delivery.failed_attempts,
                    delivery.error,
                    f"{delivery.due_at:%Y-%m-%d %H:%M:%S}" if delivery.due_at else "given up",
                )
                for delivery in undelivered[:TABLE_ROWS]
            ),
        )
        if len(undelivered) > TABLE_ROWS:
            click.echo(f"And {len(undelivered) - TABLE_ROWS:,} more. --json lists them all.")
    else:
        click.echo("Nothing is undelivered.")


@webhooks.command()
@ids_or_all("events", "Every undelivered event.")
@with_database
async def resend(pool: Pool, settings: Settings, events: tuple[int, ...], everything: bool) -> None:
    """Try undelivered events again now, with a full set of attempts.

    An event for a URL that is no longer set goes to the URLs that are.
    """
    wanted = chosen(events, everything, _SOURCE)
    if not settings.webhook_urls:
        raise click.ClickException(
            "There is nowhere to send them. Set INBOUND_WEBHOOK_URLS as for the workers."
        )
    async with pool.connection() as connection:
        resent = await deliveries.resend(connection, wanted, settings.webhook_urls)
    report("Queued again", events, resent, "undelivered event")


@webhooks.command()
@ids_or_all("events", "Every undelivered event.")
@with_database
async def drop(pool: Pool, settings: Settings, events: tuple[int, ...], everything: bool) -> None:
    """Stop trying to deliver events."""
    async with pool.connection() as connection:
        dropped = await deliveries.drop(connection, chosen(events, everything, _SOURCE))
    report("Dropped", events, dropped, "undelivered event")
