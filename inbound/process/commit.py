"""The transaction that marks mail processed, deletes its leased jobs and stores it."""

from collections.abc import Mapping, Sequence

from inbound.db.pool import Pool
from inbound.intake.store import mark_processed
from inbound.jobs import leases
from inbound.jobs.kinds import AFTER_STORING, TIME_LIMIT_SECONDS
from inbound.jobs.later import STAND_BACK_SECONDS, enqueue_once
from inbound.library.write.model import Arrival
from inbound.library.write.store import store_mails

# All other mail waits for the library's lock meanwhile. The time doubles with each attempt, so that even a
# slow machine stores the largest mail in the end.
STATEMENT_SECONDS = 3.0


async def commit(
    pool: Pool,
    arrivals: Mapping[int, Arrival],
    job_ids: Sequence[int],
    webhook_urls: Sequence[str],
    failed_attempts: int,
) -> dict[bytes, int]:
    """`arrivals` are by intake id. Returns the newsletters' ids by fingerprint, for mail that is new."""
    async with pool.connection() as connection, connection.transaction():
        first_time = await mark_processed(connection, list(arrivals))
        await leases.finish(connection, job_ids)
        for kind in AFTER_STORING:
            await enqueue_once(connection, kind, STAND_BACK_SECONDS)
        limit = min(STATEMENT_SECONDS * 2**failed_attempts, TIME_LIMIT_SECONDS)
        new = [arrivals[intake_id] for intake_id in sorted(first_time)]
        return await store_mails(connection, new, webhook_urls, limit)
