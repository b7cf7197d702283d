"""Real processes of the product, on loopback."""

import asyncio
import inspect
import os
import socket
import subprocess
import sys
from contextlib import contextmanager

INBOUND = [sys.executable, "-m", "inbound"]
WORKER = [sys.executable, "-m", "procrastinate", "--app=inbound.worker.app", "worker"]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def launch(command, log, environment, folder=None):
    """Start a command whose output is added to the file `log`. The caller ends it."""
    with log.open("ab") as output:
        return subprocess.Popen(command, env=environment, cwd=folder, stdout=output, stderr=output)


@contextmanager
def started(command, log, **settings):
    """Run a command with the test's environment, and kill it at the end."""
    environment = os.environ | {f"INBOUND_{name}": str(value) for name, value in settings.items()}
    process = launch(command, log, environment)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


async def eventually(condition, seconds=60):
    """Wait until `condition`, a plain or async function, gives something true, and return that."""
    async with asyncio.timeout(seconds):
        while True:
            result = condition()
            if result := (await result if inspect.isawaitable(result) else result):
                return result
            await asyncio.sleep(0.02)
