"""Whose mail is taken over SMTP and LMTP, and what each outcome is answered with."""

import ipaddress
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import structlog
from aiosmtpd import smtp

from inbound.db.pool import Pool
from inbound.errors import Reason, Refusal, describe
from inbound.intake import refusals
from inbound.intake.accept import accept, charge, too_large
from inbound.intake.rate_limit import RateLimit
from inbound.mail.model import Envelope
from inbound.settings import Settings
from inbound.trust.auth.domains import ascii_domain
from inbound.trust.auth.received import relayed_at

MAX_RECIPIENTS = 100
LOCAL_ERROR = "451 4.3.0 Something went wrong here. Send it again later."
_CODES = {
    Reason.TOO_LARGE: "552 5.3.4",
    Reason.EMPTY: "554 5.6.0",
    Reason.RATE_LIMITED: "451 4.7.1",
    Reason.UNAVAILABLE: "451 4.3.0",
}

log = structlog.get_logger()


class Receiver:
    """aiosmtpd calls the `handle_` methods, and the session calls `take`. Each returns the reply."""

    def __init__(self, pool: Pool, settings: Settings, entrance: str) -> None:
        self._pool, self._entrance = pool, entrance
        self._recipients = {"@".join(_comparable(entry)) for entry in settings.smtp_recipients}
        self._rate_limit = RateLimit(pool, "smtp", settings.rate_limit)
        self.max_bytes = settings.max_body_bytes

    def client_of(self, peer: Sequence[Any] | None) -> str | None:
        """Whom the limits count against. Over LMTP nobody: that is the owner's own server."""
        if not peer or self._entrance == "LMTP":
            return None
        address: str = peer[0].partition("%")[0]
        # One IPv6 host can send from a whole /64.
        return str(ipaddress.ip_network((address, 64), strict=False)) if ":" in address else address

    async def handle_EHLO(
        self, _server: smtp.SMTP, session: smtp.Session, _: smtp.Envelope, name: str, lines: list[str]
    ) -> list[str]:
        session.host_name = name
        offered = (line for line in lines[:-1] if not line.startswith("250-AUTH"))
        return [*offered, f"250-SIZE {self.max_bytes}", "250 PIPELINING"]

    async def handle_MAIL(
        self, _server: smtp.SMTP, _: smtp.Session, envelope: smtp.Envelope, address: str, options: list[str]
    ) -> str:
        """aiosmtpd would refuse a declared size by itself, and leave no record."""
        sizes = (option.removeprefix("SIZE=") for option in options)
        size = max((int(size) for size in sizes if size.isdecimal()), default=0)
        if size > self.max_bytes:
            return await self._refuse(too_large(self.max_bytes), b"", address, size)
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(
        self, _server: smtp.SMTP, session: smtp.Session, envelope: smtp.Envelope, address: str, _: list[str]
    ) -> str:
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        local, domain = _comparable(address)
        if self._recipients.isdisjoint(f"{part}@{domain}" for part in (local, local.partition("+")[0], "")):
            return "550 5.1.1 No such recipient here"
        # A message counts once towards its client's rate, however many it is for.
        if not envelope.rcpt_tos and (client := self.client_of(session.peer)):
            try:
                await charge(self._rate_limit, client, "client")
            except Refusal as refusal:
                return await self._refuse(refusal, b"", envelope.mail_from or "")
        envelope.rcpt_tos.append(address)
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


def _comparable(address: str) -> tuple[str, str]:
    local, _, domain = address.lower().rpartition("@")
    return local, ascii_domain(domain) or domain
