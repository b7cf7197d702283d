"""The one lock that every writer of mail and links takes first, so that none can deadlock another."""

from inbound.db.pool import Connection


async def lock_library(connection: Connection) -> None:
    """Until the transaction ends, nobody else adds, mutes or deletes mail, or decides. Reading goes on."""
    await connection.execute("SELECT pg_advisory_xact_lock(hashtext('inbound.library'))")
