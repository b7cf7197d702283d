"""Listing and changing publications."""

import click

from inbound.cli.options import JSON, ROW_ID, YES, confirm
from inbound.cli.output import print_json, print_table
from inbound.cli.running import with_connection
from inbound.db.pool import Connection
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
@JSON
@with_connection
async def list_(connection: Connection, settings: Settings, as_json: bool) -> None:
    """List them, the one that wrote last first."""
    found = [one async for one in every_item(lambda *page: find_publications(connection, *page))]
    if as_json:
        print_json(found)
    else:
        rows = ((one.id, one.name, one.latest_address, one.issues, "muted" * one.muted) for one in found)
        print_table(("Id", "Name", "Address", "Issues", ""), rows)


@publications.command()
@_ID
@with_connection
async def issues(connection: Connection, settings: Settings, wanted: int) -> None:
    """List a publication's issues, newest first."""
    await describe_publication(connection, wanted)
    query = NewsletterQuery(publication=wanted)
    found = [one async for one in every_item(lambda *page: find_newsletters(connection, query, *page))]
    rows = ((one.id, f"{one.received_at:%Y-%m-%d}", one.subject) for one in found)
    print_table(("Id", "Received", "Subject"), rows)


@publications.command()
@_ID
@with_connection
async def mute(connection: Connection, settings: Settings, wanted: int) -> None:
    """Take a publication's waiting stories off the list and the feeds. Its mail is kept."""
    await describe_publication(connection, wanted)
    await muting.set_muted(connection, wanted, True)
    click.echo("Muted.")


@publications.command()
@_ID
@with_connection
async def unmute(connection: Connection, settings: Settings, wanted: int) -> None:
    """Bring a muted publication's stories back."""
    await describe_publication(connection, wanted)
    await muting.set_muted(connection, wanted, False)
    click.echo("Unmuted.")


@publications.command()
@_ID
@click.argument("name")
@with_connection
async def rename(connection: Connection, settings: Settings, wanted: int, name: str) -> None:
    """Give a publication a name of your own."""
    await describe_publication(connection, wanted)
    try:
        await editing.rename(connection, wanted, name)
    except editing.BadName as error:
        raise click.UsageError(str(error)) from None
    click.echo("Renamed.")


@publications.command()
@_ID
@click.argument("into", type=ROW_ID)
@YES
@with_connection
async def merge(connection: Connection, settings: Settings, wanted: int, into: int, yes: bool) -> None:
    """Move the past and future issues of publication ID to publication INTO."""
    if wanted == into:
        raise click.UsageError("Give two different publications.")
    source, target = [await describe_publication(connection, one) for one in (wanted, into)]
    confirm(f"Merge {source} into {target}?", yes)
    if not await editing.merge(connection, wanted, into):
        raise click.ClickException("One of them was deleted meanwhile.")
    click.echo("Merged.")


async def describe_publication(connection: Connection, publication_id: int) -> str:
    if not (found := await get_publication(connection, publication_id)):
        raise click.ClickException(f"No publication has the id {publication_id}.")
    return f"“{found.name}” (id {found.id}, from {found.latest_address or 'nobody'}, issues: {found.issues})"
