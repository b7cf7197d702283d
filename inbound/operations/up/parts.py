"""One child process of the service: starting it, noticing its end, and when to start it again."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any

from inbound.memory import FRUGAL_MALLOC

FIRST_DELAY_SECONDS = 0.25
LONGEST_DELAY_SECONDS = 5.0
STEADY_SECONDS = 10.0
_PR_SET_PDEATHSIG = 1


def spawn(arguments: list[str], **options: Any) -> subprocess.Popen[bytes]:
    """Run a module of this installation. It gets no Ctrl-C of its own, and stops if we are killed."""
    parent = os.getpid()

    def stop_with_parent() -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        if os.getppid() != parent:
            os._exit(1)

    # -P keeps the current folder off the import path.
    command = [sys.executable, "-P", "-m", *arguments]
    return subprocess.Popen(
        command, stdin=subprocess.DEVNULL, start_new_session=True, preexec_fn=stop_with_parent, **options
    )


class BackOff:
    """Waits that double for as long as failures follow each other closely."""

    def __init__(self) -> None:
        self._delay = 0.0
        self._until = 0.0

    def fail(self, now: float) -> None:
        if now - self._until > STEADY_SECONDS:
            self._delay = 0.0
        self._delay = min(self._delay * 2 or FIRST_DELAY_SECONDS, LONGEST_DELAY_SECONDS)
        self._until = now + self._delay

    def is_over(self, now: float) -> bool:
        return now >= self._until


class Part:
    def __init__(self, name: str, arguments: list[str]) -> None:
        self.name = name
        self._arguments = arguments
        self._process: subprocess.Popen[bytes] | None = None
        self._back_off = BackOff()

    def is_due(self) -> bool:
        return self._process is None and self._back_off.is_over(time.monotonic())

    def start(self) -> None:
        try:
            self._process = spawn(self._arguments, env=FRUGAL_MALLOC | os.environ)
        except OSError:
            self._back_off.fail(time.monotonic())
            raise

    def collect(self) -> int | None:
        """The exit status, once, if the process has ended."""
        if self._process is None or (status := self._process.poll()) is None:
            return None
        self._process = None
        self._back_off.fail(time.monotonic())
        return status

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def wait(self, deadline: float) -> None:
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(max(0, deadline - time.monotonic()))

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
