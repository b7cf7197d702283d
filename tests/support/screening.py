"""A language model's server, on loopback."""

import asyncio
import json
import re
from contextlib import asynccontextmanager, closing


def completion(content):
    return json.dumps({"choices": [{"message": {"content": content}}]}).encode()


@asynccontextmanager
async def model_server(reply, status=200):
    """Yields its URL and the requests made. `reply(mail)` gives the answer's body, or None to hang."""
    requests = []

    async def answer(reader, writer):
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        length = int(re.search(r"(?i)content-length: (\d+)", head)[1])
        request = json.loads(await reader.readexactly(length))
        requests.append((head, request))
        if (body := reply(request["messages"][1]["content"])) is None:
            with closing(writer):
                await reader.read()
        else:
            writer.write(f"HTTP/1.1 {status} X\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body)
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1/", requests
