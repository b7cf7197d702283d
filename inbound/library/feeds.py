"""How often each feed's token has been revoked. The token itself is derived, and stored nowhere."""

from inbound.db.pool import Connection


async def revocations(connection: Connection) -> dict[str, int]:
    cursor = await connection.execute("SELECT feed, times FROM feed_revocations")
    return dict(await cursor.fetchall())


async def revoke(connection: Connection, feed: str) -> None:
    await connection.execute(
        """INSERT INTO feed_revocations VALUES (%s, 1)
           ON CONFLICT (feed) DO UPDATE SET times = feed_revocations.times + 1""",
        [feed],
    )
