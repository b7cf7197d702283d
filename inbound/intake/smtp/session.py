"""One client's conversation, on aiosmtpd, and the bounds on how many there are and how long they idle."""

import asyncio
import contextlib
import socket
import ssl
import time

import structlog
from aiosmtpd import smtp
from aiosmtpd.lmtp import LMTP

from inbound.errors import describe
from inbound.intake.request_body import SLOWEST_BYTES_PER_SECOND
from inbound.intake.smtp.data import read_data
from inbound.intake.smtp.receiver import LOCAL_ERROR, Receiver
from inbound.mail.model import Envelope

MAX_SESSIONS = 40
MAX_SESSIONS_PER_CLIENT = 10
IDLE_SECONDS = 120.0
DATA_SECONDS = 600.0
FINISH_SECONDS = 30.0
_GO_AHEAD = "354 End data with <CR><LF>.<CR><LF>"

log = structlog.get_logger()


class Sessions(set["SmtpSession"]):
    def have_room_for(self, new: "SmtpSession") -> bool:
        # Each protocol has its own room, so that strangers on SMTP cannot shut out the owner's LMTP.
        clients = [session.client for session in self if session.NAME == new.NAME]
        crowding = new.client is not None and clients.count(new.client) >= MAX_SESSIONS_PER_CLIENT
        return len(clients) < MAX_SESSIONS and not crowding

    async def finish(self) -> None:
        deadline = time.monotonic() + FINISH_SECONDS
        while self:
            for session in list(self):
                if not session.delivering or time.monotonic() > deadline:
                    session.hang_up("421 4.3.2 Shutting down. Try again later.")
            await asyncio.sleep(0.02)


class SmtpSession(smtp.SMTP):
    NAME = "SMTP"
    line_length_limit = 128 * 1024  # here only the size of a block: see `read_data`
    session: smtp.Session
    envelope: smtp.Envelope

    def __init__(self, receiver: Receiver, sessions: Sessions, tls: ssl.SSLContext | None) -> None:
        self._receiver, self._sessions = receiver, sessions
        self.client: str | None = None
        self.delivering = False
        self._deadline: asyncio.TimerHandle | None = None
        self._bytes_received = 0
        super().__init__(
            receiver,
            data_size_limit=None,  # see `handle_MAIL`
            enable_SMTPUTF8=True,
            hostname=socket.gethostname(),
            ident=f"{self.NAME} inbound",
            tls_context=tls,
            timeout=2 * (DATA_SECONDS + receiver.max_bytes / SLOWEST_BYTES_PER_SECOND),  # ours comes first
            auth_exclude_mechanism=["LOGIN", "PLAIN"],
            loop=asyncio.get_running_loop(),
        )

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        if self not in self._sessions:  # after STARTTLS it is called again
            self.client = self._receiver.client_of(transport.get_extra_info("peername"))
            if not self._sessions.have_room_for(self):
                transport.set_protocol(asyncio.Protocol())
                _hang_up(transport, "421 4.7.0 Too many connections. Try again later.")
                return
            self._sessions.add(self)
        super().connection_made(transport)

    def data_received(self, data: bytes) -> None:
        self._bytes_received += len(data)
        super().data_received(data)

    def connection_lost(self, error: Exception | None) -> None:
        self._sessions.discard(self)
        if self._deadline:
            self._deadline.cancel()
        super().connection_lost(error)

    async def push(self, status: str | bytes) -> None:
        """After each reply the client has a time in which to go on."""
        if self._deadline:
            self._deadline.cancel()
        seconds = DATA_SECONDS if status == _GO_AHEAD else IDLE_SECONDS
        self._deadline = self.loop.call_later(seconds, self._time_out)
        with contextlib.suppress(OSError):  # the client has gone, and keeps whatever was not acknowledged
            await super().push(status)  # type: ignore[type-var]

    def _time_out(self) -> None:
        # A large mail on a slow line earns its time.
        earned, self._bytes_received = self._bytes_received // SLOWEST_BYTES_PER_SECOND, 0
        if earned and self.delivering:
            self._deadline = self.loop.call_later(min(earned, DATA_SECONDS), self._time_out)
        else:
            self.hang_up("421 4.4.2 Waited too long. Try again later.")

    def origin(self) -> tuple[str | None, str | None]:
        """The address and HELO of the host that sends the mail."""
        return self.session.peer and self.session.peer[0], self.session.host_name

    def replies_to_data(self) -> int:
        return 1

    def hang_up(self, reply: str) -> None:
        self._sessions.discard(self)
        _hang_up(self.transport, reply)

    async def smtp_DATA(self, arg: str) -> None:
        if arg or not self.envelope.rcpt_tos:
            await self.push("501 5.5.4 Syntax: DATA" if arg else "503 5.5.1 Error: need RCPT command")
            return
        sender = "" if self.envelope.mail_from == "<>" else self.envelope.mail_from
        envelope = Envelope(sender, self.envelope.rcpt_tos[0], *self.origin())
        self.delivering = True
        try:
            await self.push(_GO_AHEAD)
            raw = await read_data(self._reader, self._receiver.max_bytes)
            reply = await self._receiver.take(raw, envelope)
            await self.push("\r\n".join([reply] * self.replies_to_data()))
        finally:
            self.delivering = False
            self.envelope = smtp.Envelope()

    async def handle_exception(self, error: Exception) -> str:
        log.warning("smtp.session_failed", error=describe(error))
        return LOCAL_ERROR  # aiosmtpd's own 500 would bounce the mail


class LmtpSession(SmtpSession, LMTP):
    NAME = "LMTP"

    def origin(self) -> tuple[None, None]:
        return None, None  # the client is the owner's mail server, which SPF must not judge

    def replies_to_data(self) -> int:
        return len(self.envelope.rcpt_tos)


def _hang_up(transport: asyncio.BaseTransport | None, reply: str) -> None:
    if isinstance(transport, asyncio.WriteTransport):
        transport.write(f"{reply}\r\n".encode())
        transport.abort()  # `close` would wait on a client that does not read
