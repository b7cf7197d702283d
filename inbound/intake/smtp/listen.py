"""The SMTP and LMTP entrances: listening, and stopping without cutting a delivery short."""

import asyncio
import contextlib
import logging
import ssl
from collections.abc import AsyncIterator

import structlog

from inbound.db.pool import Pool
from inbound.errors import SetupError
from inbound.intake.smtp.receiver import Receiver
from inbound.intake.smtp.session import LmtpSession, Sessions, SmtpSession
from inbound.settings import HostPort, Settings

log = structlog.get_logger()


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
