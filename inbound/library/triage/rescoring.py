"""Upkeep of the reading list."""

from datetime import datetime

from inbound.db.pool import Pool


async def rescore(pool: Pool, now: datetime) -> None:
    async with pool.connection() as connection:
        # Every search reads through the entries that the index has not sorted in yet.
        await connection.execute("SELECT gin_clean_pending_list('links_by_word')")
