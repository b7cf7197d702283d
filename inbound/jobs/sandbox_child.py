"""The child's side of the sandbox: answers calls on standard input until that closes."""

import contextlib
import gc
import pickle
import resource
import signal
import struct
import sys
from collections.abc import Callable, Generator
from io import BufferedReader
from typing import Any, cast

from inbound.errors import Crash, PermanentFailure, describe
from inbound.jobs.kinds import TIME_LIMIT_SECONDS

Call = tuple[Callable[..., object], tuple[Any, ...], dict[str, Any]]
Answer = tuple[object, Exception | None]

HEADER = struct.Struct("!I")  # the size of the answers
MEMORY_MEGABYTES = 1024


def serve() -> None:
    calls, answers = cast(BufferedReader, sys.stdin.buffer), sys.stdout.buffer
    sys.stdout = sys.stderr
    # A service manager signals every process; the worker decides when this one stops.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    with contextlib.suppress(ValueError):  # the limit is lower already
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_MEGABYTES << 20,) * 2)
    # A mail makes thousands of objects and next to no cycles, so looking for those often is waste.
    gc.set_threshold(20_000)
    while calls.peek(1):
        # The alarm ends a stuck child whose worker is no longer there to do so.
        signal.alarm(TIME_LIMIT_SECONDS + 5)
        answer = pickle.dumps(_in_turns(pickle.load(calls)), pickle.HIGHEST_PROTOCOL)
        answers.write(HEADER.pack(len(answer)) + answer)
        answers.flush()
        signal.alarm(0)


def _in_turns(calls: list[Call]) -> list[Answer]:
    """Each call takes one step before any takes its next."""
    running, answers = dict(enumerate(map(_answer, calls))), {}
    while running:
        for number, steps in list(running.items()):
            try:
                next(steps)
            except StopIteration as end:
                answers[number] = end.value
                del running[number]
    return [answers[number] for number in range(len(calls))]


def _answer(call: Call) -> Generator[None, None, Answer]:
    function, args, kwargs = call
    try:
        result = function(*args, **kwargs)
        return (yield from result) if isinstance(result, Generator) else result, None
    except PermanentFailure as failure:
        return None, failure
    except MemoryError:
        pass  # Leaving the handler frees what the call had built.
    except Exception as error:
        # Not every exception survives pickling.
        return None, Crash(describe(error))
    gc.collect()
    return None, PermanentFailure(f"Reading it takes more than {MEMORY_MEGABYTES} MB of memory")


if __name__ == "__main__":
    serve()
