"""Letting held mail through."""

from collections.abc import Sequence

from inbound.db.pool import Connection
from inbound.jobs.kinds import RESCORE
from inbound.jobs.later import enqueue_once
from inbound.library.write.announce import announce
from inbound.library.write.links import add_links
from inbound.library.write.locks import lock_library
from inbound.library.write.muting import apply_rules
from inbound.library.write.withheld import take_withheld
from inbound.urls.shareable import shareable


async def release(connection: Connection, newsletter_id: int, webhook_urls: Sequence[str]) -> bool:
    """Returns False if there is no such mail, or it is not held."""
    async with connection.transaction():
        await lock_library(connection)
        cursor = await connection.execute(
            """UPDATE newsletters SET verdict = 'accepted', released_at = now()
               WHERE id = %s AND verdict = 'held'""",
            [newsletter_id],
        )
        if not cursor.rowcount:
            return False
        mails = await apply_rules(connection, [newsletter_id])
        mail = mails[newsletter_id]
        await connection.execute(
            "UPDATE publications SET address = %s WHERE id = %s AND address IS NULL",
            [mail.sender_address, mail.publication_id],
        )
        appearances = [] if mail.muted else await take_withheld(connection, [newsletter_id])
        link_ids = await add_links(connection, appearances, mails)
        await enqueue_once(connection, RESCORE)
        # An earlier release may have read it, and seen through fewer trackers.
        shared = [one._replace(url=shareable(one.url)) for one in appearances]
        await announce(connection, [mail], shared, link_ids, webhook_urls)
    return True
