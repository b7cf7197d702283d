"""One attempt at one intake, and what follows from its failure."""

import asyncio

import structlog

from inbound import metrics
from inbound.db.pool import Pool, is_outage
from inbound.errors import PermanentFailure, describe
from inbound.intake.failures import record_failure
from inbound.intake.store import load_accepted
from inbound.jobs.kinds import TIME_LIMIT_SECONDS
from inbound.jobs.retry import OUTAGE_RETRY_SECONDS
from inbound.jobs.sandbox import Overloaded
from inbound.process.batch import Batcher
from inbound.settings import Settings

log = structlog.get_logger()


async def attempt(pool: Pool, settings: Settings, batcher: Batcher, intake_id: int) -> float | None:
    """Returns the seconds to wait before the next attempt, or None if there is to be none."""
    try:
        async with asyncio.timeout(TIME_LIMIT_SECONDS) as deadline:
            async with pool.connection() as connection:
                found = await load_accepted(connection, [intake_id])
            if found:
                await batcher.process(found[0])
            else:
                metrics.count("attempts", "noop")
        return None
    except Exception as error:
        if is_outage(error) or isinstance(error, Overloaded):
            # No fault of the mail's, so it does not use up an attempt.
            log.warning("intake.postponed", intake_id=intake_id, error=describe(error))
            return OUTAGE_RETRY_SECONDS
        cause = f"Stopped at the limit of {TIME_LIMIT_SECONDS} s" if deadline.expired() else describe(error)
        permanent = isinstance(error, PermanentFailure)
    async with pool.connection() as connection, connection.transaction():
        return await record_failure(connection, settings, intake_id, cause, permanent=permanent)
