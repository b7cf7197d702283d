"""A job's own mail, and the waiting mails that it takes along to store in the same transaction.

Only its own mail can fail here. Another that fails, or outlasts the job, is given back to its own job.
"""

import asyncio
from collections.abc import Collection, Mapping

import structlog

from inbound import metrics
from inbound.db.pool import Pool, is_outage
from inbound.intake.store import Intake, job_kind, load_accepted
from inbound.jobs import leases
from inbound.library.write.model import Arrival
from inbound.process.analyse import Analyser
from inbound.process.commit import Committer
from inbound.settings import Settings

BATCH_SIZE = 32
# New mail waits for the batches in hand, so those of an import are small.
IMPORT_BATCH_SIZE = 8
# How long mail that is ready waits for slower mail of its batch.
PATIENCE_SECONDS = 2.0

Analysis = asyncio.Task[Arrival]

log = structlog.get_logger()


class Batch:
    def __init__(
        self, pool: Pool, settings: Settings, analyser: Analyser, committer: Committer, own: Intake, size: int
    ) -> None:
        self._pool, self._analyser, self._committer = pool, analyser, committer
        self._own, self._size = own, min(size, IMPORT_BATCH_SIZE) if own.imported else size
        # A screening model answers one mail at a time, so each mail that goes to it has a job to itself.
        self._kind = job_kind(imported=own.imported or bool(settings.screening_url), batched=True)
        # All by intake id.
        self._analyses: dict[int, Analysis] = {}
        self._leased_jobs: dict[int, int] = {}
        self._errors: dict[int, BaseException] = {}

    async def run(self) -> None:
        """Returns when the job's own mail is stored, and raises its error otherwise."""
        try:
            started = [self._start(self._own)]
            # For as long as its own mail is slow, the job goes on with others, so that they do not wait.
            while self._own.id in self._analyses:
                started += await self._lease_more()
                await self._store_when_ready(started or self._analyses.values())
                started = []
            if self._analyses:
                await self._store_when_ready(self._analyses.values())
        finally:
            for analysis in self._analyses.values():
                analysis.cancel()
            await asyncio.gather(*self._analyses.values(), return_exceptions=True)
        if self._leased_jobs:
            async with self._pool.connection() as connection:
                await leases.give_back(connection, self._leased_jobs.values())
        if error := self._errors.get(self._own.id):
            raise error

    def _start(self, intake: Intake) -> Analysis:
        analysis = self._analyses[intake.id] = asyncio.create_task(self._analyser.analyse(intake))
        return analysis

    async def _lease_more(self) -> list[Analysis]:
        async with self._pool.connection() as connection:
            await leases.renew(connection, self._jobs_of(self._analyses))
            leased = await leases.lease(connection, self._kind, self._size - len(self._analyses))
            intakes = await load_accepted(connection, list(leased)) if leased else []
        self._leased_jobs |= leased
        return [self._start(intake) for intake in intakes if intake.id not in self._analyses]

    async def _store_when_ready(self, awaited: Collection[Analysis]) -> None:
        await asyncio.wait(awaited, timeout=PATIENCE_SECONDS)
        ready = {}
        for intake_id in sorted(id for id, analysis in self._analyses.items() if analysis.done()):
            analysis = self._analyses.pop(intake_id)
            if error := analysis.exception():
                self._errors[intake_id] = error
            else:
                ready[intake_id] = analysis.result()
        if ready:
            await self._store(ready)

    async def _store(self, arrivals: Mapping[int, Arrival]) -> None:
        try:
            with metrics.timed("persist", mails=len(arrivals)):
                newsletter_ids = await self._committer.commit(arrivals, self._jobs_of(arrivals))
        except Exception as error:
            if len(arrivals) == 1 or is_outage(error):
                self._errors |= dict.fromkeys(arrivals, error)
            else:  # Which mail is at fault shows when each has a transaction of its own.
                for intake_id, arrival in arrivals.items():
                    await self._store({intake_id: arrival})
            return
        for intake_id, arrival in arrivals.items():
            self._leased_jobs.pop(intake_id, None)
            newsletter_id, verdict = newsletter_ids.get(arrival.fingerprint), arrival.judgement.verdict
            metrics.count("attempts", "processed" if newsletter_id else "noop")
            if newsletter_id:
                log.info(
                    "intake.processed", intake_id=intake_id, newsletter_id=newsletter_id, verdict=verdict
                )

    def _jobs_of(self, intake_ids: Collection[int]) -> list[int]:
        return [self._leased_jobs[id] for id in intake_ids if id in self._leased_jobs]
