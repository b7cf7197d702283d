"""Listing and releasing held mail."""

from functools import partial

import click

from inbound.cli.options import IDS, JSON, report
from inbound.cli.output import print_list
from inbound.cli.running import with_connection
from inbound.db.pool import Connection
from inbound.library.model import Newsletter
from inbound.library.paging import every_item
from inbound.library.read.newsletters import NewsletterQuery, find_newsletters
from inbound.library.write.release import release as release_held
from inbound.settings import Settings


@click.command()
@JSON
@with_connection
async def held(connection: Connection, settings: Settings, as_json: bool) -> None:
    """List held mail, with the reasons. Its links are in no list until it is released."""
    query = NewsletterQuery(verdict="held")
    mails = [one async for one in every_item(partial(find_newsletters, connection, query))]
    print_list(mails, _row, "No mail is held.", as_json)


def _row(mail: Newsletter) -> dict[str, object]:
    return {
        "Id": mail.id,
        "Received (UTC)": f"{mail.received_at:%Y-%m-%d %H:%M}",
        "Sender": mail.sender_address,
        "Subject": mail.subject,
        "Why": " ".join(mail.reasons),
    }


@click.command()
@IDS
@with_connection
async def release(connection: Connection, settings: Settings, ids: tuple[int, ...]) -> None:
    """Let held mail through, by the ids from `inbound held`."""
    released = [one for one in ids if await release_held(connection, one, settings.webhook_urls)]
    report("Released {}.", ids, released, "held mail")
