"""Deleting mail, publications and dead letters. Nothing is deleted if any id is unknown."""

import click

from inbound.cli.library.publications import describe_publication
from inbound.cli.options import IDS, YES, confirm, require_all
from inbound.cli.running import with_connection
from inbound.db.pool import Connection
from inbound.intake.failures import dead_letters, labelled
from inbound.library.read.newsletters import get_newsletter
from inbound.library.write import deleting
from inbound.settings import Settings
from inbound.text.numbers import counted


@click.group()
def delete() -> None:
    """Delete mail for good, with all that only it brought."""


@delete.command()
@IDS
@YES
@with_connection
async def mail(connection: Connection, settings: Settings, ids: tuple[int, ...], yes: bool) -> None:
    """Delete mail by its id, from `inbound publications issues`, `inbound held` or its page's address."""
    mails = [found for one in ids if (found := await get_newsletter(connection, one))]
    _confirm("mail", ids, {one.id: _named(one.subject, one.sender_address) for one in mails}, yes)
    _report("mail", [await deleting.delete_newsletter(connection, one) for one in ids])


@delete.command()
@IDS
@YES
@with_connection
async def publication(connection: Connection, settings: Settings, ids: tuple[int, ...], yes: bool) -> None:
    """Delete publications with all their mail, by the ids from `inbound publications list`."""
    _confirm("publication", ids, {one: await describe_publication(connection, one) for one in ids}, yes)
    _report("publication", [await deleting.delete_publication(connection, one) for one in ids])


@delete.command()
@IDS
@YES
@with_connection
async def failed(connection: Connection, settings: Settings, ids: tuple[int, ...], yes: bool) -> None:
    """Delete dead letters, by the ids from `inbound failed`."""
    letters = await labelled(connection, [one for one in await dead_letters(connection) if one.id in ids])
    _confirm("dead letter", ids, {one.id: _named(one.subject, one.sender) for one in letters}, yes)
    _report("dead letter", [await deleting.delete_dead_letter(connection, one) for one in ids])


def _named(subject: str | None, sender: str | None) -> str:
    return f"“{subject or ''}” from {sender or 'nobody'}"


def _confirm(noun: str, ids: tuple[int, ...], names: dict[int, str], yes: bool) -> None:
    require_all(ids, names, noun)
    confirm(f"Delete {', '.join(names.values())}?", yes)


def _report(noun: str, deleted: list[bool]) -> None:
    click.echo(f"Deleted {counted(sum(deleted), noun)}.")
