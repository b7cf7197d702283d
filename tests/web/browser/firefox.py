"""Debian's Firefox, driven over Marionette: JSON messages, each after its length and a colon."""

import asyncio
import json
import shutil
from contextlib import asynccontextmanager

import pytest

from tests.support.processes import eventually, free_port, is_listening

OFFLINE = {
    "network.dns.disabled": True,  # nothing but a numeric address can be reached
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
PATIENCE_SECONDS = 60


class Firefox:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    async def receive(self):
        return json.loads(await self.reader.readexactly(int((await self.reader.readuntil(b":"))[:-1])))

    async def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.writer.write(b"%d:%s" % (len(message), message))
        _, _, error, result = await self.receive()
        assert error is None, error
        return result.get("value") if isinstance(result, dict) else result

    async def evaluate(self, expression):
        return await self.send("ExecuteScript", script=f"return {expression}", args=[])

    async def until(self, expression):
        await eventually(lambda: self.evaluate(expression), PATIENCE_SECONDS)

    async def click(self, selector):
        (element,) = (await self.send("FindElement", using="css selector", value=selector)).values()
        await self.send("ElementClick", id=element)

    async def type(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        await self.send("PerformActions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])


@asynccontextmanager
async def running_firefox(profile):
    program = shutil.which("firefox-esr") or pytest.fail("This test needs `firefox-esr` on PATH.")
    port = free_port()
    preferences = OFFLINE | {"marionette.port": port}
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    )
    process = await asyncio.create_subprocess_exec(
        program, "--headless", "--marionette", "--no-remote", "--profile", profile, env={"HOME": str(profile)}
    )
    try:
        await eventually(lambda: is_listening(port), PATIENCE_SECONDS)
        firefox = Firefox(*await asyncio.open_connection("127.0.0.1", port))
        await firefox.receive()  # its greeting
        await firefox.send("NewSession", capabilities={})
        await firefox.send("SetTimeouts", implicit=PATIENCE_SECONDS * 1000)
        yield firefox
        firefox.writer.close()
    finally:
        process.terminate()
        await process.wait()
