"""The one way in. Every entrance calls `accept`, and acknowledges only after it returns."""

import asyncio
from collections.abc import Sequence
from functools import lru_cache

import psycopg
import structlog

from inbound import metrics
from inbound.db.pool import Pool
from inbound.db.sharing import Shared
from inbound.errors import Reason, Refusal, describe
from inbound.intake.fingerprint import fingerprint
from inbound.intake.rate_limit import RateLimit
from inbound.intake.store import NewIntake, add
from inbound.mail.model import Envelope

COMMIT_SECONDS = 20
RETRY_AFTER_SECONDS = 30

log = structlog.get_logger()


async def accept(
    pool: Pool, raw: bytes, envelope: Envelope, *, max_bytes: int, imported: bool = False
) -> int | None:
    """Commit the message with its job. Returns the intake's id, or None for a duplicate."""
    if len(raw) > max_bytes:
        raise too_large(max_bytes)
    with metrics.timed("accept"):
        identity = fingerprint(raw)
        if identity is None:
            raise refuse(Reason.EMPTY, "The message is empty.")
        try:
            async with asyncio.timeout(COMMIT_SECONDS):
                intake_id = await _commits(pool).add(NewIntake(identity, raw, envelope, imported))
        except (psycopg.Error, TimeoutError) as error:
            raise _unavailable(error) from error

    metrics.count("accepts", "duplicate" if intake_id is None else "new")
    if intake_id is not None:
        log.info("intake.accepted", intake_id=intake_id, bytes=len(raw))
    return intake_id


class _Commits:
    def __init__(self, pool: Pool) -> None:
        self._pool, self._shared = pool, Shared(self._commit)
        self._one_large_mail = asyncio.Lock()  # on its way to the database it is in memory several times

    async def add(self, intake: NewIntake) -> int | None:
        if not intake.is_large:
            return await self._shared(intake)
        async with self._one_large_mail:
            return (await self._commit([intake]))[0]

    async def _commit(self, intakes: Sequence[NewIntake]) -> list[int | None]:
        async with self._pool.connection() as connection:
            return await add(connection, intakes)


_commits = lru_cache(maxsize=1)(_Commits)  # a process has one pool


async def charge(rate_limit: RateLimit, subject: str, noun: str) -> None:
    """Count a message against its sender's rate. `noun` is what a refusal calls the subject."""
    try:
        async with asyncio.timeout(COMMIT_SECONDS):
            wait = await rate_limit.hit(subject)
    except (psycopg.Error, TimeoutError) as error:
        raise _unavailable(error) from error
    if wait:
        raise refuse(Reason.RATE_LIMITED, f"This {noun} is over its rate (INBOUND_RATE_LIMIT).", wait)


def refuse(reason: Reason, detail: str, retry_after: int | None = None) -> Refusal:
    metrics.count("accepts", reason.value)
    return Refusal(reason, detail, retry_after)


def too_large(max_bytes: int) -> Refusal:
    return refuse(Reason.TOO_LARGE, f"The message is larger than {max_bytes} bytes (INBOUND_MAX_BODY_BYTES).")


def _unavailable(error: Exception) -> Refusal:
    log.warning("intake.unavailable", error=describe(error))
    return refuse(
        Reason.UNAVAILABLE, "The database did not take the message. Send it again later.", RETRY_AFTER_SECONDS
    )
