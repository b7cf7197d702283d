"""Events that a webhook receiver has not taken."""

from urllib.parse import urlsplit

import click

from inbound.cli.options import JSON, chosen, ids_or_all, report
from inbound.cli.output import print_list
from inbound.cli.running import with_connection
from inbound.db.pool import Connection
from inbound.events import deliveries
from inbound.settings import Settings

TABLE_ROWS = 100
_SOURCE = "events from `inbound webhooks`"


@click.group(invoke_without_command=True)
@JSON
@click.pass_context
def webhooks(context: click.Context, as_json: bool) -> None:
    """List the events that a receiver has not taken: still owed, or given up."""
    if not context.invoked_subcommand:
        _list(as_json)


@with_connection
async def _list(connection: Connection, settings: Settings, as_json: bool) -> None:
    undelivered = await deliveries.undelivered(connection)
    hosts = {deliveries.receiver_id(url): urlsplit(url).hostname for url in settings.webhook_urls}

    def row(delivery: deliveries.Delivery) -> dict[str, object]:
        return {
            "Event": delivery.event_id,
            "Type": delivery.type,
            "Receiver": f"{delivery.receiver} ({hosts.get(delivery.receiver, 'no longer set')})",
            "Attempts": delivery.failed_attempts,
            "Last error": delivery.error,
            "Next attempt (UTC)": f"{delivery.due_at:%Y-%m-%d %H:%M:%S}" if delivery.due_at else "given up",
        }

    shown = undelivered if as_json else undelivered[:TABLE_ROWS]
    print_list(shown, row, "Nothing is undelivered.", as_json)
    if more := len(undelivered) - len(shown):
        click.echo(f"And {more:,} more. --json lists them all.")


@webhooks.command()
@ids_or_all("events", "Every undelivered event.")
@with_connection
async def resend(
    connection: Connection, settings: Settings, events: tuple[int, ...], everything: bool
) -> None:
    """Try undelivered events again now, with a full set of attempts.

    An event for a URL that is no longer set goes to the URLs that are.
    """
    wanted = chosen(events, everything, _SOURCE)
    if not settings.webhook_urls:
        raise click.ClickException(
            "There is nowhere to send them. Set INBOUND_WEBHOOK_URLS as for the workers."
        )
    resent = await deliveries.resend(connection, wanted, settings.webhook_urls)
    report("Queued {} again.", events, resent, "undelivered event")


@webhooks.command()
@ids_or_all("events", "Every undelivered event.")
@with_connection
async def drop(connection: Connection, settings: Settings, events: tuple[int, ...], everything: bool) -> None:
    """Stop trying to deliver events."""
    dropped = await deliveries.drop(connection, chosen(events, everything, _SOURCE))
    report("Dropped {}.", events, dropped, "undelivered event")
