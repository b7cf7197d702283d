"""Reading what follows DATA, in blocks. aiosmtpd reads by the line, which is slow and refuses long lines."""

import asyncio
import re

# Only CRLF counts here: honouring a bare LF would let one message smuggle in another.
_END = b"\r\n.\r\n"
# Some clients leave bare LFs in a message, and double the dots after those as well.
_STUFFED_DOT = re.compile(rb"\n\.(?:(?<=\r\n\.)|(?=\.))")


async def read_data(reader: asyncio.StreamReader, max_bytes: int) -> bytes:
    """The message, cut short if it is far past `max_bytes`. Reads to its end, and no further."""
    most = max_bytes * 3 // 2 + len(_END)  # doubled dots do not count towards the size
    data, start = bytearray(b"\r\n"), None
    while not data.endswith(_END):
        try:
            data += await reader.readuntil(b".\r\n")
        except asyncio.LimitOverrunError as overrun:
            data += await reader.read(overrun.consumed)
        if start or len(data) > most:
            start = start or bytes(memoryview(data)[2 : max_bytes + 3])
            del data[: -len(_END)]
    return start or _STUFFED_DOT.sub(b"\n", memoryview(data)[:-3])[2:]
