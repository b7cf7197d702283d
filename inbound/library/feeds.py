"""What only feeds ask of the library."""

import uuid
from collections.abc import Sequence

from inbound.db.pool import Connection


async def generations(connection: Connection) -> dict[str, int]:
    """A feed's token is derived from this number, 0 until it is revoked, and is stored nowhere."""
    cursor = await connection.execute("SELECT feed, generation FROM feed_revocations")
    return dict(await cursor.fetchall())


async def revoke(connection: Connection, feed: str) -> None:
    # By the clock and not by counting, which after a restore would hand out revoked addresses again.
    await connection.execute(
        """INSERT INTO feed_revocations VALUES (%s, extract(epoch FROM clock_timestamp()) * 1000000)
           ON CONFLICT (feed) DO UPDATE SET generation = excluded.generation""",
        [feed],
    )


def urn(name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, name).urn


async def entry_ids(connection: Connection, link_ids: Sequence[int]) -> dict[int, str]:
    """Each is made from the address under which its link was first stored."""
    cursor = await connection.execute(
        "SELECT id, coalesce(first_url, url) FROM links WHERE id = ANY(%s)", [list(link_ids)]
    )
    return {link_id: url if url.startswith("urn:") else urn(url) async for link_id, url in cursor}


async def forget_first_urls(connection: Connection, link_ids: Sequence[int]) -> None:
    """A first address may be a deleted mail's, so only the entry id that was made from it is kept."""
    ids = await entry_ids(connection, link_ids)
    await connection.execute(
        """UPDATE links SET first_url = entry_id
           FROM unnest(%s::bigint[], %s::text[]) AS entry (link_id, entry_id)
           WHERE id = link_id AND first_url IS NOT NULL""",
        [list(ids), list(ids.values())],
    )


async def mail_with_images(connection: Connection, newsletter_ids: Sequence[int]) -> set[int]:
    """Those of a publication whose remote images the reader has turned on."""
    cursor = await connection.execute(
        """SELECT newsletters.id FROM newsletters JOIN publications ON publications.id = publication_id
           WHERE newsletters.id = ANY(%s) AND remote_images""",
        [list(newsletter_ids)],
    )
    return {newsletter_id for (newsletter_id,) in await cursor.fetchall()}
