"""The SMTP and LMTP entrances: whose mail is taken, and what each outcome is answered with."""

import asyncio
import contextlib
import logging
import ssl
from collections.abc import AsyncIterator
from dataclasses import replace

import structlog

from inbound.db.pool import Pool
from inbound.errors import Reason, Refusal, SetupError, describe
from inbound.intake import refusals
from inbound.intake.accept import accept, charge, too_large
from inbound.intake.rate_limit import RateLimit
from inbound.intake.smtp.session import LOCAL_ERROR, LmtpSession, Sessions, SmtpSession
from inbound.mail.model import Envelope
from inbound.settings import HostPort, Settings
from inbound.trust.auth.domains import ascii_domain
from inbound.trust.auth.received import relayed_at

_CODES = {
    Reason.TOO_LARGE: "552 5.3.4",
    Reason.EMPTY: "554 5.6.0",
    Reason.RATE_LIMITED: "451 4.7.1",
    Reason.UNAVAILABLE: "451 4.3.0",
}

log = structlog.get_logger()


class Receiver:
    """Decides on recipients and messages. Each method returns the reply."""

    def __init__(self, pool: Pool, settings: Settings, entrance: str) -> None:
        self._pool, self._entrance = pool, entrance
        self._recipients = {"@".join(_comparable(entry)) for entry in settings.smtp_recipients}
        self._rate_limit = RateLimit(pool, "smtp", settings.rate_limit)
        self.max_bytes = settings.max_body_bytes

    async def refuse_size(self, sender: str, size: int) -> str:
        return await self._refuse(too_large(self.max_bytes), b"", sender, size)

    async def admit(self, sender: str, recipient: str, charged_to: str | None) -> str:
        local, domain = _comparable(recipient)
        if self._recipients.isdisjoint(f"{part}@{domain}" for part in (local, local.partition("+")[0], "")):
            return "550 5.1.1 No such recipient here"
        try:
            if charged_to:
                await charge(self._rate_limit, charged_to, "client")
        except Refusal as refusal:
            return await self._refuse(refusal, b"", sender)
        return "250 2.1.5 OK"

    async def take(self, raw: bytes, envelope: Envelope) -> str:
        try:
            if envelope.client_ip is None:  # LMTP, from the owner's own server
                envelope = replace(envelope, received_at=relayed_at(raw))
            intake_id = await accept(self._pool, raw, envelope, max_bytes=self.max_bytes)
        except Refusal as refusal:
            return await self._refuse(refusal, raw, envelope.sender or "")
        except Exception as error:
            log.error("smtp.failed", error=describe(error))
            return LOCAL_ERROR
        return "250 2.0.0 Already received" if intake_id is None else f"250 2.0.0 Queued as {intake_id}"

    async def _refuse(self, refusal: Refusal, raw: bytes, sender: str, size: int | None = None) -> str:
        sender = refusals.sender_of(raw, sender.strip("<>"))
        await refusals.record(self._pool, self._entrance, refusal.reason, sender, size)
        return f"{_CODES[refusal.reason]} {refusal}"


@contextlib.asynccontextmanager
async def listening_for_mail(pool: Pool, settings: Settings, stop: asyncio.Event) -> AsyncIterator[None]:
    """Listen where the settings say. Once `stop` is set, only the deliveries in hand are finished."""
    logging.getLogger("mail.log").setLevel(logging.ERROR)  # aiosmtpd's warnings quote the client
    tls, sessions = _tls_context(settings), Sessions()
    servers: list[asyncio.Server] = []

    async def listen(address: HostPort, kind: type[SmtpSession]) -> None:
        receiver = Receiver(pool, settings, kind.NAME)
        try:
            loop = asyncio.get_running_loop()
            servers.append(await loop.create_server(lambda: kind(receiver, sessions, tls), *address))
        except OSError as error:
            cause = str(error.strerror).rpartition(": ")[2]
            raise SetupError(
                f"Cannot listen on {address}: {cause}. Change INBOUND_{kind.NAME}_BIND."
            ) from None
        log.info(f"{kind.NAME.lower()}.listening", address=str(address))

    async def close_on_stop() -> None:
        await stop.wait()
        for server in servers:
            server.close()
        await sessions.finish()

    closing = asyncio.create_task(close_on_stop())
    try:
        for address, kind in ((settings.smtp_bind, SmtpSession), (settings.lmtp_bind, LmtpSession)):
            if address:
                await listen(address, kind)
        yield
    finally:
        stop.set()
        await closing


def _comparable(address: str) -> tuple[str, str]:
    local, _, domain = address.lower().rpartition("@")
    return local, ascii_domain(domain) or domain


def _tls_context(settings: Settings) -> ssl.SSLContext | None:
    if not settings.smtp_tls_cert:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # With no password at all, OpenSSL would ask the terminal for that of an encrypted key.
        context.load_cert_chain(settings.smtp_tls_cert, settings.smtp_tls_key, password="")
    except OSError as error:
        cause = "not a PEM certificate and its unencrypted key" if isinstance(error, ssl.SSLError) else None
        raise SetupError(
            f"Cannot load INBOUND_SMTP_TLS_CERT and INBOUND_SMTP_TLS_KEY: {cause or error.strerror}."
        ) from None
    return context
