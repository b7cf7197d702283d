"""Sender rules."""

import click

from inbound.cli.options import JSON
from inbound.cli.output import print_list
from inbound.cli.running import creating_database, with_connection, with_database
from inbound.db.pool import Connection, Pool
from inbound.library.senders import BadSender, Rule, list_rules, normal_sender
from inbound.library.write.muting import set_rule, unmute_sender
from inbound.settings import Settings


def _checked(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> list[str]:
    try:
        return [normal_sender(sender) for sender in given]
    except BadSender as error:
        raise click.UsageError(str(error)) from None


_SENDERS = click.argument("given", metavar="SENDER...", nargs=-1, required=True, callback=_checked)


@click.group()
def senders() -> None:
    """Rules for senders, each an address or an @domain. The rule for an address beats its domain's."""


@senders.command()
@_SENDERS
@creating_database
async def allow(pool: Pool, settings: Settings, given: list[str]) -> None:
    """Let a sender through the allowlist gate. This also unmutes them."""
    await _set(pool, given, "allow", "Allowed")


@senders.command()
@_SENDERS
@creating_database
async def mute(pool: Pool, settings: Settings, given: list[str]) -> None:
    """Keep a sender's mail, but take its waiting stories off the list and the feeds."""
    await _set(pool, given, "mute", "Muted")


@senders.command()
@_SENDERS
@with_database
async def forget(pool: Pool, settings: Settings, given: list[str]) -> None:
    """Remove a rule. A muted sender gets back their links, and their Allow if they had one."""
    await _set(pool, given, None, "Forgot")


@senders.command()
@_SENDERS
@with_connection
async def unmute(connection: Connection, settings: Settings, given: list[str]) -> None:
    """Undo a mute. A sender who was allowed before is allowed again."""
    for sender in given:
        if not await unmute_sender(connection, sender):
            raise click.ClickException(f"No rule mutes {sender}.")
        click.echo(f"Unmuted {sender}.")


@senders.command("list")
@JSON
@with_connection
async def list_(connection: Connection, settings: Settings, as_json: bool) -> None:
    """List the rules."""
    rules = await list_rules(connection)
    print_list(rules, lambda rule: {"Sender": rule.sender, "Rule": rule.rule}, "No sender rules.", as_json)


async def _set(pool: Pool, given: list[str], rule: Rule | None, done: str) -> None:
    unknown = []
    async with pool.connection() as connection:
        for sender in given:
            if await set_rule(connection, sender, rule):
                click.echo(f"{done} {sender}.")
            else:
                unknown.append(sender)
    if unknown:
        raise click.ClickException(f"There is no rule for {', '.join(unknown)}.")
