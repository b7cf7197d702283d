"""Reading an HTTP request's body within a size and a deadline."""

import asyncio
import contextlib
import io
from collections.abc import AsyncIterator

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request

from inbound.errors import Reason, Refusal
from inbound.intake.accept import refuse, too_large

# A body may take this long, or pause for this long, and earns more time for all that it has sent.
BODY_SECONDS = 30.0
SLOWEST_BYTES_PER_SECOND = 16_000  # a line of 128 kbit/s
DISCARD_SECONDS = 3.0
START_BYTES = 64 * 1024


async def read_body(headers: Headers, chunks: AsyncIterator[bytes], max_bytes: int) -> bytes:
    """The whole body. A server's per-read timeout would let a trickle through."""
    oversized = Refusal(Reason.TOO_LARGE, f"The body is larger than {max_bytes} bytes.")
    if (_declared_size(headers) or 0) > max_bytes:
        raise oversized
    body, clock = io.BytesIO(), asyncio.get_running_loop().time
    began = clock()
    try:
        async with asyncio.timeout(BODY_SECONDS) as deadline:
            async for chunk in chunks:
                body.write(chunk)
                if (size := body.tell()) > max_bytes:
                    raise oversized
                deadline.reschedule(min(clock(), began + size / SLOWEST_BYTES_PER_SECOND) + BODY_SECONDS)
    except (TimeoutError, ClientDisconnect):
        raise Refusal(Reason.TOO_SLOW, "The body arrived too slowly, or was cut short.") from None
    return body.getvalue()  # which makes no copy


class MailBody:
    """A body that carries mail. Its start is kept, so that a refusal can name the sender."""

    def __init__(self, request: Request) -> None:
        self.start = b""
        self.size = _declared_size(request.headers)
        self._headers = request.headers
        self._chunks = self._keeping_start(request.stream())

    async def read(self, max_bytes: int, wrapping_bytes: int = 0) -> bytes:
        """`wrapping_bytes` is the room for a form around the message."""
        try:
            return await read_body(self._headers, self._chunks, max_bytes + wrapping_bytes)
        except Refusal as refusal:
            oversized = refusal.reason is Reason.TOO_LARGE
            raise (too_large(max_bytes) if oversized else refuse(refusal.reason, str(refusal))) from None

    async def discard(self) -> bool:
        """Read what is left, for a while: a client that is still writing would miss the answer."""
        with contextlib.suppress(TimeoutError, ClientDisconnect):
            async with asyncio.timeout(DISCARD_SECONDS):
                async for _ in self._chunks:
                    pass
            return True
        return False

    async def _keeping_start(self, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
        async for chunk in chunks:
            self.start += chunk[: START_BYTES - len(self.start)]
            yield chunk


def _declared_size(headers: Headers) -> int | None:
    declared = headers.get("content-length", "")
    return int(declared) if declared.isdecimal() else None
