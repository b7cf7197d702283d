"""What only feeds ask of the library."""

from collections.abc import Sequence

from inbound.db.pool import Connection

# A backup cannot know of a later revocation, and the other addresses have to survive a move.
RESTORE_NOTICE = (
    "Feed addresses are as they were at the backup, so one that you revoked since then works again. "
    "Revoke it again on the Feeds page, or change the API token to replace them all."
)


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


async def first_urls(connection: Connection, link_ids: Sequence[int]) -> dict[int, str]:
    """The address under which each link was first stored."""
    cursor = await connection.execute(
        "SELECT id, coalesce(first_url, url) FROM links WHERE id = ANY(%s)", [list(link_ids)]
    )
    return dict(await cursor.fetchall())


async def mail_with_images(connection: Connection, newsletter_ids: Sequence[int]) -> set[int]:
    """Those of a publication whose remote images the reader has turned on."""
    cursor = await connection.execute(
        """SELECT newsletters.id FROM newsletters JOIN publications ON publications.id = publication_id
           WHERE newsletters.id = ANY(%s) AND remote_images""",
        [list(newsletter_ids)],
    )
    return {newsletter_id for (newsletter_id,) in await cursor.fetchall()}
