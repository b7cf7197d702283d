"""A deadline for each exchange on a connection.

Hypercorn times only the wait for HTTP/1.1 request headers. Left alone, it keeps for ever a client that
stops reading, begins HTTP/2, fails a WebSocket handshake, or goes on sending a body that was refused.
"""

import asyncio
import contextlib

from hypercorn.asyncio.tcp_server import TCPServer
from hypercorn.events import Event, Updated

EXCHANGE_SECONDS = 120.0


class TimedConnection(TCPServer):
    async def run(self) -> None:
        self._task = asyncio.current_task()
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

    def _drop(self) -> None:
        self.writer.transport.abort()
        if self._task:
            self._task.cancel()
