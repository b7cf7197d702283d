import asyncio
import contextlib

import httpx
import psutil
import pytest

from inbound.web import connections, server
from tests.support.processes import eventually
from tests.support.web import serving

WEBSOCKET = b"GET / HTTP/1.1\r\nHost: x\r\nConnection: upgrade\r\nUpgrade: websocket\r\n"
STALLS = {
    "silence": b"",
    "half the headers": b"GET / HTTP/1.1\r\nHost: ",
    "idle after an answer": b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n",
    "half a form": b"POST /sign-in HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\n\r\ntoken=",
    "HTTP/2": b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n",
    "bad WebSocket": WEBSOCKET + b"\r\n",
    "WebSocket": WEBSOCKET
    + b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: aW5ib3VuZCBpbmJvdW5kIQ==\r\n\r\n",
    "refused body": b"POST / HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n" + b"1\r\nx\r\n" * 50,
}


def held_by_server(port):
    return [link for link in psutil.Process().net_connections() if link.laddr.port == port and link.raddr]


async def test_no_stalled_client_keeps_its_connection(pool, settings, monkeypatch):
    monkeypatch.setattr(server, "HEADER_SECONDS", 0.2)
    monkeypatch.setattr(connections, "EXCHANGE_SECONDS", 0.4)

    async def stall(address, sent):
        reader, writer = await asyncio.open_connection(*address)
        writer.write(sent)
        with contextlib.suppress(ConnectionError):
            await reader.read()
        return writer

    async with serving(pool, settings) as address:
        clients = {asyncio.create_task(stall(address, sent)): name for name, sent in STALLS.items()}
        dropped, kept = await asyncio.wait(clients, timeout=20)
        assert [clients[task] for task in kept] == []
        await eventually(lambda: not held_by_server(address.port))
        for task in dropped:
            task.result().close()


async def test_headers_that_trickle_are_cut_off(pool, settings, monkeypatch):
    monkeypatch.setattr(server, "HEADER_SECONDS", 0.2)
    async with serving(pool, settings) as address:
        _, writer = await asyncio.open_connection(*address)
        writer.write(b"GET / HTTP/1.1\r\nHost: ")
        with pytest.raises(ConnectionError):
            for _ in range(1000):
                writer.write(b"x")
                await writer.drain()
                await asyncio.sleep(0.02)
        writer.close()


async def test_each_request_on_a_connection_gets_a_new_deadline(pool, settings, monkeypatch):
    deadlines = []
    answer = connections.TimedConnection.protocol_send

    async def noting(self, event):
        await answer(self, event)
        deadlines.append(self._deadline)

    monkeypatch.setattr(connections.TimedConnection, "protocol_send", noting)
    async with serving(pool, settings) as address, httpx.AsyncClient() as client:
        await client.get(f"http://{address}/healthz")
        await client.get(f"http://{address}/healthz")

        assert deadlines[0].cancelled()
        assert not deadlines[-1].cancelled()
