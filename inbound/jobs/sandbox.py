"""Running pure functions in a child process.

A stuck parser cannot be stopped from within its own process, and one that holds the GIL would also
stop the worker's heartbeats. A child can be killed, and its crash costs one attempt of one mail.
"""

import asyncio
import contextlib
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

from inbound.errors import Crash
from inbound.jobs.sandbox_child import HEADER, Answer, Call

P = ParamSpec("P")
T = TypeVar("T")

# Calls take turns on one child. One that takes longer than this keeps the child, and the next gets a new one.
PATIENCE_SECONDS = 1.5
MAX_SLOW_CALLS = 3
PIPE_BYTES = 512 * 1024  # a usual mail crosses in one write


class Overloaded(Exception):
    """The call was slow, and so are as many others as there is room for."""


class Sandbox:
    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._room_for_slow_calls = asyncio.Semaphore(MAX_SLOW_CALLS)
        self._idle: Process | None = None

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Cancelling a call kills its child."""
        asking = None
        try:
            async with self._turn:
                asking = asyncio.create_task(self._ask((function, args, kwargs)))
                await asyncio.wait([asking], timeout=PATIENCE_SECONDS)
            if not asking.done():
                if self._room_for_slow_calls.locked():
                    raise Overloaded(f"{MAX_SLOW_CALLS} other mails are slow to read")
                async with self._room_for_slow_calls:
                    await asyncio.wait([asking])
            return cast(T, asking.result())
        finally:
            if asking and asking.cancel():
                await asyncio.wait([asking])

    async def aclose(self) -> None:
        if self._idle:
            await _end(self._idle)

    async def _ask(self, call: Call) -> object:
        child, self._idle = self._idle, None
        if not child or child.returncode is not None:
            child = await _start()
        try:
            result, error = await _exchange(child, call)
            if not self._idle:
                self._idle = child
        finally:
            if child is not self._idle:
                await _end(child)
        if error:
            raise error
        return result


async def _start() -> Process:
    # In a session of its own, so that Ctrl-C lets the work in hand finish.
    command = (sys.executable, "-P", "-m", "inbound.jobs.sandbox_child")
    return await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, pipesize=PIPE_BYTES, limit=PIPE_BYTES, start_new_session=True
    )


async def _exchange(child: Process, call: Call) -> Answer:
    assert child.stdin and child.stdout
    child.stdin.write(pickle.dumps(call, pickle.HIGHEST_PROTOCOL))
    try:
        (size,) = HEADER.unpack(await child.stdout.readexactly(HEADER.size))
        return cast(Answer, pickle.loads(await child.stdout.readexactly(size)))
    except asyncio.IncompleteReadError:
        raise Crash(f"the parser process ended with status {await child.wait()}") from None


async def _end(child: Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        child.kill()
    await child.communicate()
