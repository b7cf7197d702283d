"""The stages between loading a mail and storing it, in order. They write nothing and hold no lock."""

from dataclasses import replace

from inbound import metrics
from inbound.db.pool import Pool
from inbound.intake.store import Intake
from inbound.jobs.sandbox import Sandbox
from inbound.library.senders import allowed_among
from inbound.library.write.model import Arrival
from inbound.process.reading import read
from inbound.settings import Settings
from inbound.trust.auth.authenticate import authenticate
from inbound.trust.auth.resolver import Resolver
from inbound.trust.gate import judge
from inbound.trust.model import Detector
from inbound.trust.screening.builtin import BuiltInDetector
from inbound.trust.screening.remote import RemoteDetector
from inbound.trust.screening.screen import screen


class Analyser:
    def __init__(self, pool: Pool, settings: Settings, sandbox: Sandbox) -> None:
        self._pool, self._settings, self._sandbox = pool, settings, sandbox
        self._resolver = None if settings.dns_servers == "off" else Resolver(settings.dns_servers)
        self._detectors: list[Detector] = [BuiltInDetector()]
        if settings.screening_url and settings.screening_model:
            remote = RemoteDetector(settings.screening_url, settings.screening_model, settings.screening_key)
            self._detectors.append(remote)

    async def analyse(self, intake: Intake) -> Arrival:
        settings = self._settings
        with metrics.timed("read"):
            reading = await self._sandbox.run(
                read, intake.raw, settings.html_parser, bool(settings.screening_url)
            )
        with metrics.timed("authenticate"):
            # The keys that signed archived mail are long gone from DNS.
            resolver = None if intake.imported else self._resolver
            authentication = await authenticate(
                intake.raw, intake.envelope, resolver, settings.trusted_mail_host
            )
        with metrics.timed("screen"):
            screening = await screen(reading.evidence, self._detectors)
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

    async def _is_allowed(self, address: str | None) -> bool:
        async with self._pool.connection() as connection:
            return bool(await allowed_among(connection, [address]))
