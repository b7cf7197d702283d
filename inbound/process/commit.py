"""The transaction that marks mail processed, deletes its leased jobs and stores it."""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from inbound.db.pool import Pool
from inbound.intake.store import mark_processed
from inbound.jobs import leases
from inbound.jobs.kinds import AFTER_STORING
from inbound.jobs.later import STAND_BACK_SECONDS, enqueue_once
from inbound.library.write.model import Arrival
from inbound.library.write.store import store_mails


@dataclass(eq=False, slots=True)
class _Request:
    arrivals: Mapping[int, Arrival]  # by intake id
    job_ids: Sequence[int]
    newsletter_ids: dict[bytes, int] | None = None  # once it is committed


class Committer:
    """The library has one writer at a time, so batches that must wait for it share the next commit."""

    def __init__(self, pool: Pool, webhook_urls: Sequence[str]) -> None:
        self._pool, self._webhook_urls = pool, webhook_urls
        self._turn = asyncio.Lock()
        self._waiting: list[_Request] = []

    async def commit(self, arrivals: Mapping[int, Arrival], job_ids: Sequence[int]) -> dict[bytes, int]:
        """Returns the newsletters' ids by fingerprint, but for mail that was stored before."""
        request = _Request(arrivals, job_ids)
        self._waiting.append(request)
        try:
            async with self._turn:
                if request in self._waiting and len(self._waiting) > 1:
                    together, self._waiting = self._waiting, []
                    with contextlib.suppress(Exception):  # Which is at fault shows when each goes alone.
                        await self._commit(together)
                if request.newsletter_ids is None:
                    await self._commit([request])
        finally:
            if request in self._waiting:
                self._waiting.remove(request)
        return request.newsletter_ids or {}

    async def _commit(self, requests: Sequence[_Request]) -> None:
        arrivals = {id: arrival for request in requests for id, arrival in request.arrivals.items()}
        async with self._pool.connection() as connection, connection.transaction():
            first_time = await mark_processed(connection, list(arrivals))
            await leases.finish(connection, [id for request in requests for id in request.job_ids])
            for kind in AFTER_STORING:
                await enqueue_once(connection, kind, STAND_BACK_SECONDS)
            new = [arrivals[intake_id] for intake_id in sorted(first_time)]
            stored = await store_mails(connection, new, self._webhook_urls)
        for request in requests:
            fingerprints = (arrival.fingerprint for arrival in request.arrivals.values())
            request.newsletter_ids = {one: stored.pop(one) for one in fingerprints if one in stored}
