"""Listing and releasing held mail."""

import click

from inbound.cli.choosing import report
from inbound.cli.output import print_json, print_table
from inbound.cli.running import ROW_ID, with_database
from inbound.db.pool import Pool
from inbound.library.paging import every_item
from inbound.library.read.newsletters import NewsletterQuery, find_newsletters
from inbound.library.write.release import release as release_held
from inbound.settings import Settings


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@with_database
async def held(pool: Pool, settings: Settings, as_json: bool) -> None:
    """List held mail, with the reasons. Its links are in no list until it is released."""
    async with pool.connection() as connection:
        query = NewsletterQuery(verdict="held")
        mails = [
            mail
            async for mail in every_item(lambda size, after: find_newsletters(connection, query, size, after))
        ]
    if as_json:
        print_json(mails)
    elif mails:
        rows = (
            (
                mail.id,
                f"{mail.received_at:%Y-%m-%d %H:%M}",
                mail.sender_address,
                mail.subject,
                " ".join(mail.reasons),
            )
            for mail in mails
        )
        print_table(("Id", "Received (UTC)", "Sender", "Subject", "Why"), rows)
    else:
        click.echo("No mail is held.")


@click.command()
@click.argument("ids", nargs=-1, required=True, type=ROW_ID)
@with_database
async def release(pool: Pool, settings: Settings, ids: tuple[int, ...]) -> None:
    """Let held mail through, by the ids from `inbound held`."""
    async with pool.connection() as connection:
        released = [one for one in ids if await release_held(connection, one, settings.webhook_urls)]
    report("Released", ids, released, "held mail")
