"""Running a pure function in a child process.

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
from inbound.process.sandbox_child import HEADER, frame

P = ParamSpec("P")
T = TypeVar("T")

# One child does all the work, unless it keeps another mail waiting for this long.
PATIENCE_SECONDS = 2.0
PIPE_BYTES = 256 * 1024  # a usual mail crosses in one write


class Sandbox:
    def __init__(self) -> None:
        self._children: set[Process] = set()
        self._idle: asyncio.Queue[Process | None] = asyncio.Queue()
        self._idle.put_nowait(None)  # the right to start the first child

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Cancelling this kills the child that is doing the work."""
        request = frame((function, args, kwargs))
        child, spare = await self._take()
        answered = False
        try:
            if child is None or child.returncode is not None:
                await self._end(child)
                child = await self._start()
            result, error = await _ask(child, request)
            answered = True
        finally:
            keep = answered and not spare
            if not spare:
                self._idle.put_nowait(child if keep else None)
            if not keep:
                await self._end(child)
        if error:
            raise error
        return cast(T, result)

    async def aclose(self) -> None:
        for child in list(self._children):
            await self._end(child)

    async def _take(self) -> tuple[Process | None, bool]:
        if not self._idle.empty():
            return self._idle.get_nowait(), False
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                return await self._idle.get(), False
        except TimeoutError:
            return None, True

    async def _start(self) -> Process:
        # In a session of its own, so that Ctrl-C lets the work in hand finish.
        command = (sys.executable, "-P", "-m", "inbound.process.sandbox_child")
        child = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, pipesize=PIPE_BYTES, start_new_session=True
        )
        self._children.add(child)
        return child

    async def _end(self, child: Process | None) -> None:
        if child:
            self._children.discard(child)
            with contextlib.suppress(ProcessLookupError):
                child.kill()
            await child.communicate()


async def _ask(child: Process, request: bytes) -> tuple[object, Exception | None]:
    assert child.stdin and child.stdout
    child.stdin.write(request)
    try:
        (size,) = HEADER.unpack(await child.stdout.readexactly(HEADER.size))
        answer: tuple[object, Exception | None] = pickle.loads(await child.stdout.readexactly(size))
    except asyncio.IncompleteReadError:
        raise Crash(f"the parser process ended with status {await child.wait()}") from None
    return answer
