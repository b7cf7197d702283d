"""The one transaction that ends an attempt."""

from collections.abc import Sequence

from inbound.db.pool import Pool
from inbound.intake.store import marking_processed
from inbound.jobs.kinds import AFTER_STORING
from inbound.jobs.later import STAND_BACK_SECONDS, enqueue_once
from inbound.library.write.model import Arrival
from inbound.library.write.store import store_mails


async def persist(pool: Pool, arrival: Arrival, webhook_urls: Sequence[str]) -> int | None:
    """Returns the newsletter's id, or None if another attempt has stored this mail."""
    async with pool.connection() as connection, connection.transaction():
        if not (await connection.execute(marking_processed("%s"), [arrival.fingerprint])).rowcount:
            return None
        for kind in AFTER_STORING:
            await enqueue_once(connection, kind, STAND_BACK_SECONDS)
        return (await store_mails(connection, [arrival], webhook_urls)).get(arrival.fingerprint)
