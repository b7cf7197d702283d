"""The SMTP and LMTP listeners in the test's own process, and a client that says exactly what it is told."""

import asyncio
from contextlib import asynccontextmanager

from inbound.intake.smtp.listen import listening_for_mail
from inbound.settings import HostPort
from tests.support.processes import free_port

RECIPIENTS = ("reader@example.com", "@bücher.example")


class Client:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    async def reply(self):
        """The next reply with all its lines, or "" once the server has hung up."""
        lines = []
        async with asyncio.timeout(30):
            while not lines or lines[-1][3:4] == "-":
                lines.append((await self.reader.readline()).decode())
        return "".join(lines)

    async def say(self, line):
        self.writer.write((line if isinstance(line, bytes) else line.encode()) + b"\r\n")
        return await self.reply()

    async def begin(self, sender="bounce@weekly.example", recipients=RECIPIENTS[:1]):
        for line in (f"MAIL FROM:<{sender}>", *(f"RCPT TO:<{address}>" for address in recipients), "DATA"):
            if not (reply := await self.say(line)).startswith(("250", "354")):
                break
        return reply

    async def send(self, raw, **envelope):
        """The first refusal, or else the reply to the message."""
        reply = await self.begin(**envelope)
        return await self.say(raw.replace(b"\n.", b"\n..") + b".") if reply.startswith("354") else reply


@asynccontextmanager
async def connected(address, hello="EHLO"):
    client = Client(*await asyncio.open_connection(*address))
    try:
        client.greeting = await client.reply()
        if client.greeting.startswith("220"):
            client.features = await client.say(f"{hello} mta.weekly.example")
        yield client
    finally:
        client.writer.close()


@asynccontextmanager
async def talking(pipeline, protocol="smtp", **settings):
    """Start a listener with these settings, and give a client that has said hello to it."""
    address = HostPort("127.0.0.1", free_port())
    pipeline.configure(smtp_bind=None, lmtp_bind=None, smtp_recipients=RECIPIENTS)
    pipeline.configure(**{f"{protocol}_bind": address}, **settings)
    async with (
        listening_for_mail(pipeline.pool, pipeline.settings, asyncio.Event()),
        connected(address, "LHLO" if protocol == "lmtp" else "EHLO") as client,
    ):
        yield client
