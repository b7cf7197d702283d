"""Deleting mail, publications and dead letters."""

from collections.abc import Awaitable, Callable

import click

from inbound.cli.library.asking import YES, confirm, describe_publication, require
from inbound.cli.running import ROW_ID, with_database
from inbound.db.pool import Connection, Pool
from inbound.intake.failures import dead_letters, labelled
from inbound.library.read.newsletters import get_newsletter
from inbound.library.write import deleting
from inbound.settings import Settings

_IDS = click.argument("ids", nargs=-1, required=True, type=ROW_ID)


@click.group()
def delete() -> None:
    """Delete mail for good, with all that only it brought."""


@delete.command()
@_IDS
@YES
@with_database
async def mail(pool: Pool, settings: Settings, ids: tuple[int, ...], yes: bool) -> None:
    """Delete mail by its id, from `inbound publications issues`, `inbound held` or its page's address."""
    await _delete(pool, "mail", ids, yes, _mail, deleting.delete_newsletter)


@delete.command()
@_IDS
@YES
@with_database
async def publication(pool: Pool, settings: Settings, ids: tuple[int, ...], yes: bool) -> None:
    """Delete publications with all their mail, by the ids from `inbound publications list`."""
    await _delete(pool, "publication", ids, yes, describe_publication, deleting.delete_publication)


@delete.command()
@_IDS
@YES
@with_database
async def failed(pool: Pool, settings: Settings, ids: tuple[int, ...], yes: bool) -> None:
    """Delete dead letters, by the ids from `inbound failed`."""
    await _delete(pool, "dead letter", ids, yes, _dead_letter, deleting.delete_dead_letter)


async def _delete(
    pool: Pool,
    noun: str,
    ids: tuple[int, ...],
    yes: bool,
    describe: Callable[[Connection, int], Awaitable[str | None]],
    remove: Callable[[Connection, int], Awaitable[bool]],
) -> None:
    """Nothing is deleted if any id is unknown."""
    async with pool.connection() as connection:
        names = {one: require(await describe(connection, one), one, noun) for one in ids}
        confirm(f"Delete {', '.join(names.values())}?", yes)
        click.echo(f"Deleted: {sum([await remove(connection, one) for one in names])}.")


async def _mail(connection: Connection, newsletter_id: int) -> str | None:
    found = await get_newsletter(connection, newsletter_id)
    return f"“{found.subject or ''}” from {found.sender_address or 'nobody'}" if found else None


async def _dead_letter(connection: Connection, intake_id: int) -> str | None:
    found = await labelled(connection, [one for one in await dead_letters(connection) if one.id == intake_id])
    return f"“{found[0].subject or ''}” from {found[0].sender or 'nobody'}" if found else None
