"""Listing and changing publications."""

import click

from inbound.cli.library.asking import YES, confirm, describe_publication, require
from inbound.cli.output import print_json, print_table
from inbound.cli.running import ROW_ID, with_database
from inbound.db.pool import Pool
from inbound.library.paging import every_item
from inbound.library.read.newsletters import NewsletterQuery, find_newsletters
from inbound.library.read.publications import find_publications, get_publication
from inbound.library.write import editing, muting
from inbound.settings import Settings

_ID = click.argument("wanted", metavar="ID", type=ROW_ID)


@click.group()
def publications() -> None:
    """List, mute, rename and merge publications."""


@publications.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@with_database
async def list_(pool: Pool, settings: Settings, as_json: bool) -> None:
    """List them, the one that wrote last first."""
    async with pool.connection() as connection:
        found = [one async for one in every_item(lambda *page: find_publications(connection, *page))]
    if as_json:
        print_json(found)
    else:
        rows = ((one.id, one.name, one.latest_address, one.issues, "muted" * one.muted) for one in found)
        print_table(("Id", "Name", "Address", "Issues", ""), rows)


@publications.command()
@_ID
@with_database
async def issues(pool: Pool, settings: Settings, wanted: int) -> None:
    """List a publication's issues, newest first."""
    async with pool.connection() as connection:
        require(await get_publication(connection, wanted), wanted)
        query = NewsletterQuery(publication=wanted)
        found = [one async for one in every_item(lambda *page: find_newsletters(connection, query, *page))]
    rows = ((one.id, f"{one.received_at:%Y-%m-%d}", one.subject) for one in found)
    print_table(("Id", "Received", "Subject"), rows)


@publications.command()
@_ID
@with_database
async def mute(pool: Pool, settings: Settings, wanted: int) -> None:
    """Take a publication's waiting stories off the list and the feeds. Its mail is kept."""
    await _set_muted(pool, wanted, True)


@publications.command()
@_ID
@with_database
async def unmute(pool: Pool, settings: Settings, wanted: int) -> None:
    """Bring a muted publication's stories back."""
    await _set_muted(pool, wanted, False)


@publications.command()
@_ID
@click.argument("name")
@with_database
async def rename(pool: Pool, settings: Settings, wanted: int, name: str) -> None:
    """Give a publication a name of your own."""
    async with pool.connection() as connection:
        try:
            require(await editing.rename(connection, wanted, name), wanted)
        except editing.BadName as error:
            raise click.UsageError(str(error)) from None
    click.echo("Renamed.")


@publications.command()
@_ID
@click.argument("into", type=ROW_ID)
@YES
@with_database
async def merge(pool: Pool, settings: Settings, wanted: int, into: int, yes: bool) -> None:
    """Move the past and future issues of publication ID to publication INTO."""
    if wanted == into:
        raise click.UsageError("Give two different publications.")
    async with pool.connection() as connection:
        source, target = [require(await describe_publication(connection, one), one) for one in (wanted, into)]
        confirm(f"Merge {source} into {target}?", yes)
        require(await editing.merge(connection, wanted, into), wanted)
    click.echo("Merged.")


async def _set_muted(pool: Pool, wanted: int, muted: bool) -> None:
    async with pool.connection() as connection:
        require(await muting.set_muted(connection, wanted, muted), wanted)
    click.echo("Muted." if muted else "Unmuted.")
