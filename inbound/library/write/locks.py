"""The two locks of the library. Whoever takes both takes them in this order, so none can deadlock."""

from collections.abc import Iterable

from inbound.db.pool import Connection


async def lock_library(connection: Connection) -> None:
    """Until the transaction ends, nobody else adds, mutes or deletes mail, or decides. Reading goes on."""
    await connection.execute("SELECT pg_advisory_xact_lock(hashtext('inbound.library'))")


async def lock_links_of(
    connection: Connection, newsletter_ids: Iterable[int], url_hashes: Iterable[bytes] = ()
) -> list[int]:
    """Lock all that a change to these mails can touch at once and by id."""
    cursor = await connection.execute(
        """SELECT id FROM links WHERE id = ANY(ARRAY(
               SELECT link_id FROM newsletter_links WHERE newsletter_id = ANY(%(mails)s)
               UNION SELECT id FROM links JOIN withheld_links USING (url_hash)
                     WHERE newsletter_id = ANY(%(mails)s)
               UNION SELECT id FROM links WHERE url_hash = ANY(%(hashes)s)))
           ORDER BY id FOR NO KEY UPDATE""",
        {"mails": list(newsletter_ids), "hashes": list(url_hashes)},
        prepare=False,
    )
    return [link_id for (link_id,) in await cursor.fetchall()]
