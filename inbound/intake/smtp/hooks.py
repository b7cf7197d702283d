"""What aiosmtpd asks of us before DATA."""

from collections.abc import Callable
from typing import Protocol

from aiosmtpd import smtp

from inbound.mail.model import Envelope

MAX_RECIPIENTS = 100


class Decisions(Protocol):
    max_bytes: int

    async def refuse_size(self, sender: str, size: int) -> str: ...

    async def admit(self, sender: str, recipient: str, charged_to: str | None) -> str: ...

    async def take(self, raw: bytes, envelope: Envelope) -> str: ...


class Hooks:
    def __init__(self, decisions: Decisions, client: Callable[[], str | None]) -> None:
        self._decisions, self._client = decisions, client

    async def handle_EHLO(
        self, _server: smtp.SMTP, session: smtp.Session, _: smtp.Envelope, name: str, lines: list[str]
    ) -> list[str]:
        session.host_name = name
        offered = (line for line in lines[:-1] if not line.startswith("250-AUTH"))
        return [*offered, f"250-SIZE {self._decisions.max_bytes}", "250 PIPELINING"]

    async def handle_MAIL(
        self, _server: smtp.SMTP, _: smtp.Session, envelope: smtp.Envelope, address: str, options: list[str]
    ) -> str:
        """aiosmtpd would refuse a declared size by itself, and leave no record."""
        sizes = (option.removeprefix("SIZE=") for option in options)
        size = max((int(size) for size in sizes if size.isdecimal()), default=0)
        if size > self._decisions.max_bytes:
            return await self._decisions.refuse_size(address, size)
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(
        self, _server: smtp.SMTP, _: smtp.Session, envelope: smtp.Envelope, address: str, _options: list[str]
    ) -> str:
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        # A message counts once towards its client's rate, however many it is for.
        charged_to = None if envelope.rcpt_tos else self._client()
        reply = await self._decisions.admit(envelope.mail_from or "", address, charged_to)
        if reply.startswith("250"):
            envelope.rcpt_tos.append(address)
        return reply
