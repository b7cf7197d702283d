"""Sender rules."""

import click

from inbound.cli.output import print_json, print_table
from inbound.cli.running import creating_database, with_database
from inbound.db.pool import Pool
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
@with_database
async def unmute(pool: Pool, settings: Settings, given: list[str]) -> None:
    """Undo a mute. A sender who was allowed before is allowed again."""
    async with pool.connection() as connection:
        for sender in given:
            if not await unmute_sender(connection, sender):
                raise click.ClickException(f"No rule mutes {sender}.")
            click.echo(f"Unmuted {sender}.")


@senders.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@with_database
async def list_(pool: Pool, settings: Settings, as_json: bool) -> None:
    """List the rules."""
    async with pool.connection() as connection:
        rules = await list_rules(connection)
    if as_json:
        print_json(rules)
    elif rules:
        print_table(("Sender", "Rule"), ((rule.sender, rule.rule) for rule in rules))
    else:
        click.echo("No sender rules.")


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
