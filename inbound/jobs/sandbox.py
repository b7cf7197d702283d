"""Running pure functions in a child process.

A stuck parser cannot be stopped from within its own process, and one that holds the GIL would also
stop the worker's heartbeats. A child can be killed, and its crash costs one attempt of one mail.
"""

import asyncio
import contextlib
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import ParamSpec, TypeVar, cast, overload

from inbound.errors import Crash
from inbound.jobs.sandbox_child import HEADER, Answer, Call

P = ParamSpec("P")
T = TypeVar("T")
Steps = Generator[None, None, T]

# Calls take turns on one child. One that takes longer than this keeps the child, and the next gets a new one.
PATIENCE_SECONDS = 1.5
MAX_SLOW_CALLS = 3
PIPE_BYTES = 1024 * 1024  # so that waiting calls cross in a write or two


class Overloaded(Exception):
    """As much slow work is under way as there is room for."""


@dataclass(eq=False, slots=True)
class _Request:
    call: Call
    answer: Answer | None = None


class Sandbox:
    def __init__(self, calls_at_once: int = 8) -> None:
        """Waiting calls cross together, so that each process repeats its code while the CPU has it cached."""
        self._calls_at_once = calls_at_once
        self._turn = asyncio.Lock()
        self._waiting: list[_Request] = []
        self._room_for_slow_calls = asyncio.Semaphore(MAX_SLOW_CALLS)
        self._idle: Process | None = None

    @overload
    async def run(self, function: Callable[P, Steps[T]], *args: P.args, **kwargs: P.kwargs) -> T: ...
    @overload
    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T: ...
    async def run(self, function: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> object:
        """Cancelling a call kills its child. A generator runs to its end, in turns with other calls."""
        request, alone = _Request((function, args, kwargs)), None
        self._waiting.append(request)
        try:
            async with self._turn:
                if request in self._waiting:
                    await self._ask_together()
                if not request.answer:
                    alone = asyncio.create_task(self._ask([request]))
                    await asyncio.wait([alone], timeout=PATIENCE_SECONDS)
            if alone:
                await (alone if alone.done() else self._wait_for_slow(alone))
        finally:
            if request in self._waiting:
                self._waiting.remove(request)
            if alone and alone.cancel():
                await asyncio.wait([alone])
        result, error = cast(Answer, request.answer)
        if error:
            raise error
        return result

    async def aclose(self) -> None:
        if self._idle:
            await _end(self._idle)

    async def _ask_together(self) -> None:
        requests = self._waiting[: self._calls_at_once]
        del self._waiting[: self._calls_at_once]
        if len(requests) > 1:
            with contextlib.suppress(TimeoutError, Crash):  # Which is at fault shows when each runs alone.
                await asyncio.wait_for(self._ask(requests), PATIENCE_SECONDS)

    async def _wait_for_slow(self, asking: asyncio.Task[None]) -> None:
        if self._room_for_slow_calls.locked():
            raise Overloaded(f"{MAX_SLOW_CALLS} other mails are slow to read")
        async with self._room_for_slow_calls:
            await asking

    async def _ask(self, requests: list[_Request]) -> None:
        child, self._idle = self._idle, None
        if not child or child.returncode is not None:
            child = await _start()
        try:
            answers = await _exchange(child, [request.call for request in requests])
            self._idle = self._idle or child
        finally:
            if child is not self._idle:
                await _end(child)
        for request, answer in zip(requests, answers, strict=True):
            request.answer = answer


async def _start() -> Process:
    # In a session of its own, so that Ctrl-C lets the work in hand finish.
    command = (sys.executable, "-P", "-m", "inbound.jobs.sandbox_child")
    return await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, pipesize=PIPE_BYTES, limit=PIPE_BYTES, start_new_session=True
    )


async def _exchange(child: Process, calls: list[Call]) -> list[Answer]:
    assert child.stdin and child.stdout
    child.stdin.write(pickle.dumps(calls, pickle.HIGHEST_PROTOCOL))
    try:
        (size,) = HEADER.unpack(await child.stdout.readexactly(HEADER.size))
        return cast(list[Answer], pickle.loads(await child.stdout.readexactly(size)))
    except asyncio.IncompleteReadError:
        raise Crash(f"the child process ended with status {await child.wait()}") from None


async def _end(child: Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        child.kill()
    await child.communicate()
