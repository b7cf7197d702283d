"""One attempt at one intake."""

import asyncio

import structlog

from inbound import metrics
from inbound.db.pool import Pool, is_outage
from inbound.errors import PermanentFailure, describe
from inbound.intake.failures import record_failure
from inbound.intake.store import load_accepted
from inbound.jobs.kinds import TIME_LIMIT_SECONDS
from inbound.jobs.retry import OUTAGE_RETRY_SECONDS
from inbound.process.analyse import Analyser
from inbound.process.persist import persist
from inbound.settings import Settings

log = structlog.get_logger()


async def attempt(pool: Pool, settings: Settings, analyser: Analyser, intake_id: int) -> float | None:
    """Returns the seconds to wait before the next attempt, or None if there is to be none."""
    with structlog.contextvars.bound_contextvars(intake_id=intake_id):
        try:
            async with asyncio.timeout(TIME_LIMIT_SECONDS) as deadline:
                await _process(pool, settings, analyser, intake_id)
            return None
        except Exception as error:
            if is_outage(error):
                # No fault of the mail's, so it does not use up an attempt.
                log.warning("intake.postponed", error=describe(error))
                return OUTAGE_RETRY_SECONDS
            cause = (
                f"Stopped at the limit of {TIME_LIMIT_SECONDS} s" if deadline.expired() else describe(error)
            )
            permanent = isinstance(error, PermanentFailure)
        async with pool.connection() as connection, connection.transaction():
            return await record_failure(connection, settings, intake_id, cause, permanent=permanent)


async def _process(pool: Pool, settings: Settings, analyser: Analyser, intake_id: int) -> None:
    async with pool.connection() as connection:
        intake = await load_accepted(connection, intake_id)
    newsletter_id = None
    if intake:
        arrival = await analyser.analyse(intake)
        with metrics.timed("persist"):
            newsletter_id = await persist(pool, arrival, settings.webhook_urls)
    if newsletter_id is None:
        metrics.count("attempts", "noop")
        return
    metrics.count("attempts", "processed")
    log.info("intake.processed", newsletter_id=newsletter_id, verdict=arrival.judgement.verdict)
