"""The child's side of the sandbox: answers calls on standard input until that closes."""

import pickle
import signal
import struct
import sys

from inbound.errors import Crash, PermanentFailure, describe
from inbound.jobs.kinds import TIME_LIMIT_SECONDS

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
    while header := requests.read(HEADER.size):
        (size,) = HEADER.unpack(header)
        if len(request := requests.read(size)) < size:
            return
        # The alarm ends a stuck child whose worker is no longer there to do so.
        signal.alarm(TIME_LIMIT_SECONDS + 5)
        answers.write(frame(_call(request)))
        answers.flush()
        signal.alarm(0)


def _call(request: bytes) -> tuple[object, Exception | None]:
    try:
        function, args, kwargs = pickle.loads(request)
        return function(*args, **kwargs), None
    except PermanentFailure as failure:
        return None, failure
    except Exception as error:
        # Not every exception survives pickling.
        return None, Crash(describe(error))


if __name__ == "__main__":
    serve()
