"""A worker's mail in hand: that of its running jobs, and the waiting mail that they take along.

The jobs take turns to store all that is ready. Only a job's own mail can fail. Another that fails, or
outlasts the jobs, is given back to its own job.
"""

import asyncio
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import structlog

from inbound import metrics
from inbound.db.pool import Pool, is_outage
from inbound.intake.store import Intake, job_kind, load_accepted
from inbound.jobs import leases
from inbound.jobs.kinds import TIME_LIMIT_SECONDS
from inbound.library.write.model import Arrival
from inbound.process.analyse import Analyser
from inbound.process.commit import commit
from inbound.settings import Settings

BATCH_SIZE = 128
# New mail waits for the batch in hand, so those of an import are small.
IMPORT_BATCH_SIZE = 16
# How long mail that is ready waits for slower mail of its batch.
PATIENCE_SECONDS = 2.0

log = structlog.get_logger()


@dataclass(eq=False, slots=True)
class _Mail:
    intake_id: int
    failed_attempts: int
    analysis: asyncio.Task[Arrival]
    leased_job: int | None  # None for a running job's own mail
    waited_for: bool = False
    error: BaseException | None = None


class Batcher:
    def __init__(self, pool: Pool, settings: Settings, analyser: Analyser, size: int = BATCH_SIZE) -> None:
        self._pool, self._settings, self._analyser, self._size = pool, settings, analyser, size
        self._in_hand: set[_Mail] = set()
        self._turn = asyncio.Lock()

    async def process(self, intake: Intake) -> None:
        """Returns when this mail is stored, and raises its error otherwise."""
        own = self._take(intake, None)
        try:
            # For as long as its own mail is slow, the job goes on with others, so that they do not wait.
            while own in self._in_hand:
                async with self._turn:
                    leased = own in self._in_hand and await self._lease_and_store(intake.imported)
                if not leased and own in self._in_hand:
                    await asyncio.wait([own.analysis], timeout=PATIENCE_SECONDS)
            if self._abandoned():
                async with self._turn:
                    await self._store_when_ready(self._abandoned())
                    await self._give_back(self._abandoned())
        finally:
            await self._drop([own])
            await self._drop(self._abandoned())  # their leases run out
        if own.error:
            raise own.error

    def _take(self, intake: Intake, leased_job: int | None) -> _Mail:
        analysis = asyncio.create_task(self._analyse(intake, leased_job))
        mail = _Mail(intake.id, intake.failed_attempts, analysis, leased_job)
        self._in_hand.add(mail)
        return mail

    async def _analyse(self, intake: Intake, leased_job: int | None) -> Arrival:
        # Leased mail passes from job to job, so no job's time limit ends it.
        async with asyncio.timeout(TIME_LIMIT_SECONDS if leased_job else None):
            return await self._analyser.analyse(intake)

    def _abandoned(self) -> list[_Mail]:
        """The leased mail, once no job is left to store it."""
        return list(self._in_hand) if all(mail.leased_job for mail in self._in_hand) else []

    async def _lease_and_store(self, imported: bool) -> bool:
        """Says whether there was mail to lease."""
        # A screening model answers one mail at a time, so each mail that goes to it has a job to itself.
        imported = imported or bool(self._settings.screening_url)
        kind = job_kind(imported=imported, batched=True)
        size = min(self._size, IMPORT_BATCH_SIZE) if imported else self._size
        async with self._pool.connection() as connection:
            await leases.renew(connection, _leased_jobs(self._in_hand))
            leased = await leases.lease(connection, kind, max(0, size - len(self._in_hand)))
            intakes = await load_accepted(connection, list(leased)) if leased else []
        for intake in intakes:
            self._take(intake, leased[intake.id])
        await self._store_when_ready([mail for mail in self._in_hand if not mail.waited_for])
        return bool(leased)

    async def _store_when_ready(self, awaited: Collection[_Mail]) -> None:
        if awaited:
            await asyncio.wait([mail.analysis for mail in awaited], timeout=PATIENCE_SECONDS)
        for mail in awaited:
            mail.waited_for = True
        done = [mail for mail in self._in_hand if mail.analysis.done()]
        for mail in done:
            mail.error = mail.analysis.exception()
        if ready := [mail for mail in done if not mail.error]:
            try:
                await self._store(sorted(ready, key=lambda mail: mail.intake_id))
            except asyncio.CancelledError:
                # One of the leased mails may be what hung, so they are left to their own jobs.
                self._in_hand.difference_update(mail for mail in ready if mail.leased_job)
                raise
        # Only now, so that the other jobs store their own if this one is stopped.
        self._in_hand.difference_update(done)
        await self._give_back([mail for mail in done if mail.error])

    async def _store(self, mails: list[_Mail]) -> None:
        arrivals = {mail.intake_id: mail.analysis.result() for mail in mails}
        jobs, failures = _leased_jobs(mails), min(mail.failed_attempts for mail in mails)
        try:
            with metrics.timed("persist", mails=len(mails)):
                stored = await commit(self._pool, arrivals, jobs, self._settings.webhook_urls, failures)
        except Exception as error:
            for mail in mails:
                if len(mails) == 1 or is_outage(error):
                    mail.error = error
                else:  # Which mail is at fault shows when each has a transaction of its own.
                    await self._store([mail])
            return
        for intake_id, arrival in arrivals.items():
            newsletter_id, verdict = stored.get(arrival.fingerprint), arrival.judgement.verdict
            metrics.count("attempts", "processed" if newsletter_id else "noop")
            if newsletter_id:
                log.info(
                    "intake.processed", intake_id=intake_id, newsletter_id=newsletter_id, verdict=verdict
                )

    async def _give_back(self, mails: Collection[_Mail]) -> None:
        if job_ids := _leased_jobs(mails):
            await self._drop(mails)
            async with self._pool.connection() as connection:
                await leases.give_back(connection, job_ids)

    async def _drop(self, mails: Collection[_Mail]) -> None:
        self._in_hand.difference_update(mails)
        if stopped := [mail.analysis for mail in mails if mail.analysis.cancel()]:
            await asyncio.gather(*stopped, return_exceptions=True)


def _leased_jobs(mails: Iterable[_Mail]) -> list[int]:
    return [mail.leased_job for mail in mails if mail.leased_job]
