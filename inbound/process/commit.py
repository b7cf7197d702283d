"""The transaction that marks mail processed, deletes its leased jobs and stores it."""

from collections.abc import Mapping, Sequence

from inbound.db.pool import Pool
from inbound.intake.store import mark_processed
from inbound.jobs import leases
from inbound.jobs.kinds import AFTER_STORING
from inbound.jobs.later import STAND_BACK_SECONDS, enqueue_once
from inbound.library.write.model import Arrival
from inbound.library.write.store import store_mails


async def commit(
    pool: Pool, arrivals: Mapping[int, Arrival], job_ids: Sequence[int], webhook_urls: Sequence[str]
) -> dict[bytes, int]:
    """`arrivals` are by intake id. Returns the newsletters' ids by fingerprint, for mail that is new."""
    async with pool.connection() as connection, connection.transaction():
        first_time = await mark_processed(connection, list(arrivals))
        await leases.finish(connection, job_ids)
        for kind in AFTER_STORING:
            await enqueue_once(connection, kind, STAND_BACK_SECONDS)
        new = [arrivals[intake_id] for intake_id in sorted(first_time)]
        return await store_mails(connection, new, webhook_urls)
