"""The child's side of the sandbox: answers batches of calls on standard input until that closes."""

import gc
import pickle
import signal
import struct
import sys
from collections.abc import Callable
from typing import Any

from inbound.errors import Crash, PermanentFailure, describe
from inbound.jobs.kinds import TIME_LIMIT_SECONDS

Call = tuple[Callable[..., object], tuple[Any, ...], dict[str, Any]]
Answer = tuple[object, Exception | None]

HEADER = struct.Struct("!I")


def frame(value: object) -> bytes:
    payload = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(payload)) + payload


def serve() -> None:
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    # A service manager signals every process; the worker decides when this one stops.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # A mail makes thousands of objects and next to no cycles, so looking for those often is waste.
    gc.set_threshold(20_000)
    while header := requests.read(HEADER.size):
        (size,) = HEADER.unpack(header)
        if len(request := requests.read(size)) < size:
            return
        # The alarm ends a stuck child whose worker is no longer there to do so.
        signal.alarm(TIME_LIMIT_SECONDS + 5)
        answers.write(frame([_answer(*call) for call in pickle.loads(request)]))
        answers.flush()
        signal.alarm(0)


def _answer(function: Callable[..., object], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Answer:
    try:
        return function(*args, **kwargs), None
    except PermanentFailure as failure:
        return None, failure
    except Exception as error:
        # Not every exception survives pickling.
        return None, Crash(describe(error))


if __name__ == "__main__":
    serve()
