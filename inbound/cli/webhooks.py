"""Events that a webhook receiver has not taken."""

from collections.abc import Callable
from urllib.parse import urlsplit

import click

from inbound.cli.output import print_json, print_table
from inbound.cli.running import ROW_ID, with_database
from inbound.db.pool import Pool
from inbound.events import deliveries
from inbound.settings import Settings

TABLE_ROWS = 100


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


def _takes_events(command: Callable[..., None]) -> Callable[..., None]:
    events = click.argument("events", nargs=-1, type=ROW_ID)
    return events(click.option("--all", "everything", is_flag=True, help="Every undelivered event.")(command))


@webhooks.command()
@_takes_events
@with_database
async def resend(pool: Pool, settings: Settings, events: tuple[int, ...], everything: bool) -> None:
    """Try undelivered events again now, with a full set of attempts.

    An event for a URL that is no longer set goes to the URLs that are.
    """
    chosen = _chosen(events, everything)
    if not settings.webhook_urls:
        raise click.ClickException(
            "There is nowhere to send them. Set INBOUND_WEBHOOK_URLS as for the workers."
        )
    async with pool.connection() as connection:
        _report("Queued again", events, await deliveries.resend(connection, chosen, settings.webhook_urls))


@webhooks.command()
@_takes_events
@with_database
async def drop(pool: Pool, settings: Settings, events: tuple[int, ...], everything: bool) -> None:
    """Stop trying to deliver events."""
    async with pool.connection() as connection:
        _report("Dropped", events, await deliveries.drop(connection, _chosen(events, everything)))


def _chosen(events: tuple[int, ...], everything: bool) -> list[int] | None:
    if bool(events) == everything:
        raise click.UsageError("Give either events from `inbound webhooks`, or --all.")
    return None if everything else list(events)


def _report(action: str, asked: tuple[int, ...], found: set[int]) -> None:
    click.echo(f"{action}: {len(found)}.")
    if unknown := sorted(set(asked) - found):
        raise click.ClickException(f"No undelivered event has the id {', '.join(map(str, unknown))}.")
