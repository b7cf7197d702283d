"""A deadline for each exchange on a connection.

Hypercorn times only the wait for HTTP/1.1 request headers. Left alone, it keeps for ever a client that
stops reading, begins HTTP/2, fails a WebSocket handshake, or goes on sending a body that was refused.
"""

import asyncio
import contextlib

from hypercorn.asyncio.tcp_server import TCPServer
from hypercorn.events import Event, Updated

from inbound.intake.request_body import SLOWEST_BYTES_PER_SECOND

EXCHANGE_SECONDS = 120.0


class TimedConnection(TCPServer):
    async def run(self) -> None:
        self._task = asyncio.current_task()
        self._count_bytes_read()
        self._deadline = self.loop.call_later(EXCHANGE_SECONDS, self._drop)
        try:
            with contextlib.suppress(asyncio.CancelledError):
                await super().run()
        finally:
            self._deadline.cancel()

    async def protocol_send(self, event: Event) -> None:
        if isinstance(event, Updated) and event.idle:
            self._deadline.cancel()
            self._deadline = self.loop.call_later(EXCHANGE_SECONDS, self._drop)
        await super().protocol_send(event)

    def _count_bytes_read(self) -> None:
        self._bytes_read, read = 0, self.reader.read

        async def counting(n: int = -1) -> bytes:
            data = await read(n)
            self._bytes_read += len(data)
            return data

        self.reader.read = counting  # type: ignore[method-assign]

    def _drop(self) -> None:
        # A large mail on a slow line earns its time.
        earned, self._bytes_read = self._bytes_read // SLOWEST_BYTES_PER_SECOND, 0
        if earned:
            self._deadline = self.loop.call_later(min(earned, EXCHANGE_SECONDS), self._drop)
            return
        self.writer.transport.abort()
        if self._task:
            self._task.cancel()
