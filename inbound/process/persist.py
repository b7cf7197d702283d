"""The one transaction that ends an attempt."""

from collections.abc import Sequence

from inbound.db.pool import Pool
from inbound.intake.store import marking_processed
from inbound.jobs.kinds import AFTER_STORING
from inbound.jobs.later import STAND_BACK_SECONDS, enqueue_once
from inbound.library.write.shelve import FINGERPRINT, Arrival, shelve

_GUARD = marking_processed(FINGERPRINT)


async def persist(pool: Pool, arrival: Arrival, webhook_urls: Sequence[str]) -> int | None:
    """Returns the newsletter's id, or None if another attempt has stored this mail."""
    async with pool.connection() as connection, connection.transaction():
        for kind in AFTER_STORING:
            await enqueue_once(connection, kind, STAND_BACK_SECONDS)
        return await shelve(connection, arrival, () if arrival.imported else webhook_urls, only_if=_GUARD)
