"""Letting through the links of mail that was held, or whose sender was muted.

Each function opens its own transactions, so call it outside of one.
"""

import time
from collections.abc import Sequence

from inbound.db.pool import Connection
from inbound.events.deliveries import receiver_ids
from inbound.events.outbox import publishing
from inbound.jobs.kinds import RESCORE
from inbound.jobs.queue import enqueue
from inbound.library.senders import Rule, is_muted, write_rule
from inbound.library.write.add_links import add_links
from inbound.library.write.notices import notices

_MUTED_MAIL = "withheld_links IS NOT NULL AND verdict <> 'held'"
_ANNOUNCE = f"""
    WITH released AS (SELECT * FROM newsletters WHERE id = %(id)s),
    {publishing(notices("released", "%(links)s::json"), "%(receivers)s::text[]")} SELECT"""


async def release(connection: Connection, newsletter_id: int, webhook_urls: Sequence[str]) -> bool:
    """Returns False if there is no such mail, or it is not held."""
    async with connection.transaction():
        cursor = await connection.execute(
            f"""UPDATE newsletters SET verdict = 'accepted', released_at = now()
                WHERE id = %s AND verdict = 'held'
                RETURNING sender_name, sender_address, publication_id, imported, {is_muted()}""",
            [newsletter_id],
        )
        if not (row := await cursor.fetchone()):
            return False
        name, address, publication_id, imported, _ = row
        await connection.execute(
            "UPDATE publications SET name = %s, address = %s WHERE id = %s AND address IS NULL",
            [name, address, publication_id],
        )
        links = await _shelve_withheld(connection, newsletter_id)
        receivers = [] if imported else receiver_ids(webhook_urls)
        await connection.execute(_ANNOUNCE, {"id": newsletter_id, "links": links, "receivers": receivers})
    return True


async def set_rule(connection: Connection, sender: str, rule: Rule | None, patience: float = 2.0) -> bool:
    """None forgets the rule, and gives False if there was none. Raises BadSender.

    Unmuted links come back newest first. After `patience` seconds, a worker does the rest.
    """
    async with connection.transaction():
        written = await write_rule(connection, sender, rule)
        if written and rule != "mute":
            await enqueue(connection, RESCORE)  # finishes the work if this process does not
    if rule != "mute":
        await restore_unmuted(connection, time.monotonic() + patience)
    return written


async def restore_unmuted(connection: Connection, deadline: float) -> bool:
    """Shelve the links of senders who are muted no more. Returns False if time ran out first."""
    cursor = await connection.execute(
        f"""SELECT id FROM newsletters WHERE id = ANY(array(
                SELECT unnest(array_agg(id)) FROM newsletters WHERE {_MUTED_MAIL}
                GROUP BY sender_address, forwarded_by HAVING NOT {is_muted(lock="")}))
            ORDER BY received_at DESC""",
        prepare=False,
    )
    for (newsletter_id,) in await cursor.fetchall():
        if time.monotonic() > deadline:
            return False
        async with connection.transaction():
            await _shelve_withheld(connection, newsletter_id)
    return True


async def _shelve_withheld(connection: Connection, newsletter_id: int) -> str:
    cursor = await connection.execute(
        f"""SELECT withheld_links::text FROM newsletters
            WHERE id = %s AND {_MUTED_MAIL} AND NOT {is_muted()} FOR UPDATE""",
        [newsletter_id],
    )
    if not (row := await cursor.fetchone()):
        return "[]"
    await connection.execute("UPDATE newsletters SET withheld_links = NULL WHERE id = %s", [newsletter_id])
    return await add_links(connection, newsletter_id, row[0])
