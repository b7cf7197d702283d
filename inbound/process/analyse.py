"""The stages between loading a mail and storing it, in order. They hold no lock and no connection."""

import asyncio
import time
from dataclasses import replace

import structlog

from inbound import metrics
from inbound.db.pool import Pool
from inbound.intake.store import Intake
from inbound.jobs.kinds import TIME_LIMIT_SECONDS
from inbound.jobs.sandbox import Overloaded, Sandbox
from inbound.library.originals import decompress
from inbound.library.senders import allowed_among
from inbound.library.write.model import Arrival
from inbound.process.reading import read_in_steps
from inbound.process.screening_failures import clear_failure, note_failure
from inbound.settings import Settings
from inbound.trust.auth.authenticate import authenticate
from inbound.trust.auth.resolver import Resolver
from inbound.trust.gate import judge
from inbound.trust.model import DetectorFailure, Evidence, Judgement, combine
from inbound.trust.screening.builtin import screen
from inbound.trust.screening.remote import RemoteDetector

# A local model may first have to be loaded, so it gets all of a job's time that storing can spare.
MODEL_SECONDS = TIME_LIMIT_SECONDS - 10
# So that a slow model leaves one of a worker's four jobs free for other work. A fourth mail waits a little
# for its turn, and is then postponed unasked: a server may go on with a request that was given up.
MAX_MODEL_REQUESTS, MODEL_TURN_SECONDS = 3, 2.0


class Analyser:
    def __init__(self, pool: Pool, settings: Settings, sandbox: Sandbox) -> None:
        self._pool, self._settings, self._sandbox = pool, settings, sandbox
        self._resolver = None if settings.dns_servers == "off" else Resolver(settings.dns_servers)
        self._model, self._model_turns = None, asyncio.Semaphore(MAX_MODEL_REQUESTS)
        if settings.screening_url and settings.screening_model:
            self._model = RemoteDetector(
                settings.screening_url, settings.screening_model, settings.screening_key
            )

    async def analyse(self, intake: Intake) -> Arrival:
        structlog.contextvars.bind_contextvars(intake_id=intake.id)
        deadline = time.monotonic() + MODEL_SECONDS
        settings, raw = self._settings, decompress(intake.compressed)
        # An archive would keep a model busy for days, and the keys that signed it are long gone from DNS.
        model, resolver = (None, None) if intake.imported else (self._model, self._resolver)
        with metrics.timed("read"):
            reading = await self._sandbox.run(read_in_steps, raw, settings.html_parser, model is not None)
        with metrics.timed("authenticate"):
            authentication = await authenticate(
                raw, intake.envelope, resolver, settings.trusted_mail_host, settings.trusted_provider
            )
        with metrics.timed("screen"):
            screening = screen(reading.evidence)
            if model:
                screening = combine([screening, await self._ask_in_turn(model, reading.evidence, deadline)])
        judgement = judge(
            authentication,
            screening,
            gate=settings.gate,
            allowed=settings.gate == "allowlist" and await self._is_allowed(authentication.from_address),
            imported=intake.imported,
            last_attempt=intake.failed_attempts >= len(settings.retry_delays),
        )
        mail = replace(reading.mail, recipient=intake.envelope.recipient or reading.mail.recipient)
        written_at = mail.date if intake.imported else None
        return Arrival(
            fingerprint=intake.fingerprint,
            mail=mail,
            received_at=min(written_at or intake.accepted_at, intake.accepted_at),
            imported=intake.imported,
            authentication=authentication,
            judgement=judgement,
            contents=reading.contents,
        )

    async def _ask_in_turn(self, model: RemoteDetector, evidence: Evidence, deadline: float) -> Judgement:
        try:
            async with asyncio.timeout(MODEL_TURN_SECONDS):
                await self._model_turns.acquire()
        except TimeoutError:
            raise Overloaded(f"The screening model is slow over {MAX_MODEL_REQUESTS} other mails") from None
        try:
            return await self._ask(model, evidence, deadline)
        finally:
            self._model_turns.release()

    async def _ask(self, model: RemoteDetector, evidence: Evidence, deadline: float) -> Judgement:
        """A model that fails has no say in the verdict."""
        try:
            judgement = await model.examine(evidence, deadline - time.monotonic())
        except DetectorFailure as failure:
            async with self._pool.connection() as connection:
                await note_failure(connection, str(failure))
            return Judgement("accepted", (f"The remote detector failed and was skipped: {failure}.",))
        async with self._pool.connection() as connection:
            await clear_failure(connection)
        return judgement

    async def _is_allowed(self, address: str | None) -> bool:
        async with self._pool.connection() as connection:
            return bool(await allowed_among(connection, [address]))
