"""The one transaction that ends an attempt."""

from collections.abc import Sequence

from inbound.db.pool import Pool
from inbound.intake.store import mark_processed
from inbound.library.shelve import Arrival, shelve


async def persist(pool: Pool, intake_id: int, arrival: Arrival, webhook_urls: Sequence[str]) -> int | None:
    """Returns the newsletter's id, or None if another attempt has stored this mail."""
    async with pool.connection() as connection, connection.transaction():
        if not await mark_processed(connection, intake_id):
            return None
        return await shelve(connection, arrival, () if arrival.imported else webhook_urls)
