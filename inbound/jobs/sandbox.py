"""Running pure functions in a child process.

A stuck parser cannot be stopped from within its own process, and one that holds the GIL would also
stop the worker's heartbeats. A child can be killed, and its crash costs one attempt of one mail.

Calls go to one shared child in batches. That keeps a busy worker's jobs in step, so that both
processes run the same code several times while it is still in the CPU's caches.
"""

import asyncio
import contextlib
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Callable
from typing import ParamSpec, TypeVar, cast

from inbound.errors import Crash
from inbound.jobs.sandbox_child import HEADER, Answer, Call, frame

P = ParamSpec("P")
T = TypeVar("T")

LINGER_SECONDS = 0.01  # for a batch to fill, and only while the worker is busy
PATIENCE_SECONDS = 5.0  # then a batch is given up, and each of its calls gets a child of its own
PIPE_BYTES = 512 * 1024  # a usual batch crosses in one write


class Sandbox:
    def __init__(self) -> None:
        self._waiting: list[tuple[Call, asyncio.Future[Answer | None]]] = []
        self._expected = 1
        self._batch_ready = asyncio.Event()
        self._server = asyncio.create_task(self._serve())

    async def run(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Cancelling a call that is stuck kills its child."""
        call, shared = (function, args, kwargs), asyncio.get_running_loop().create_future()
        self._waiting.append((call, shared))
        if len(self._waiting) >= self._expected:
            self._batch_ready.set()
        if (answer := await shared) is None:
            async with _child() as child:
                (answer,) = await _ask(child, [call])
        result, error = answer
        if error:
            raise error
        return cast(T, result)

    async def aclose(self) -> None:
        self._server.cancel()
        await asyncio.wait([self._server])

    async def _serve(self) -> None:
        async with contextlib.AsyncExitStack() as lifetime:
            child: Process | None = None
            while True:
                batch = await self._next_batch()
                answers: list[Answer] | list[None]
                try:
                    async with asyncio.timeout(PATIENCE_SECONDS):
                        child = child or await lifetime.enter_async_context(_child())
                        answers = await _ask(child, [call for call, _ in batch])
                except Exception:
                    # Which call is at fault shows when each runs alone.
                    await lifetime.aclose()
                    child, answers = None, [None] * len(batch)
                for (_, shared), answer in zip(batch, answers, strict=True):
                    if not shared.done():
                        shared.set_result(answer)
                self._expected = len(batch) + len(self._waiting)

    async def _next_batch(self) -> list[tuple[Call, asyncio.Future[Answer | None]]]:
        while len(self._waiting) < self._expected:
            self._batch_ready.clear()
            try:
                async with asyncio.timeout(LINGER_SECONDS if self._expected > 1 else None):
                    await self._batch_ready.wait()
            except TimeoutError:
                self._expected = max(len(self._waiting), 1)
        batch, self._waiting = self._waiting, []
        return batch


@contextlib.asynccontextmanager
async def _child() -> AsyncIterator[Process]:
    # In a session of its own, so that Ctrl-C lets the work in hand finish.
    command = (sys.executable, "-P", "-m", "inbound.jobs.sandbox_child")
    child = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, pipesize=PIPE_BYTES, limit=PIPE_BYTES, start_new_session=True
    )
    try:
        yield child
    finally:
        with contextlib.suppress(ProcessLookupError):
            child.kill()
        await child.communicate()


async def _ask(child: Process, calls: list[Call]) -> list[Answer]:
    assert child.stdin and child.stdout
    child.stdin.write(frame(calls))
    try:
        (size,) = HEADER.unpack(await child.stdout.readexactly(HEADER.size))
        answers: list[Answer] = pickle.loads(await child.stdout.readexactly(size))
    except asyncio.IncompleteReadError:
        raise Crash(f"the parser process ended with status {await child.wait()}") from None
    return answers
