"""The real service, in real processes, on a scratch embedded database with fsync on."""

import contextlib
import http.client
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import psycopg

from inbound.db.embedded import cluster as embedded
from tests.support.processes import INBOUND, WORKER, free_port, is_listening, launch

INGEST_TOKEN, API_TOKEN = "benchmark-ingest-token", "benchmark-api-token"


class Service:
    def __init__(
        self, folder: Path, conninfo: str, stack: contextlib.ExitStack, settings: dict[str, str]
    ) -> None:
        self.folder, self.conninfo, self.port, self._stack = folder, conninfo, free_port(), stack
        chosen = {
            "DATABASE_URL": conninfo,
            "DATA_DIR": str(folder),
            "BIND": f"127.0.0.1:{self.port}",
            "INGEST_TOKEN": INGEST_TOKEN,
            "API_TOKEN": API_TOKEN,
            "RATE_LIMIT": "10000000/hour",
            "DNS_SERVERS": "off",
            "MEANING_MODEL": "off",
        } | settings
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("INBOUND_")}
        self.environment = inherited | {f"INBOUND_{name}": value for name, value in chosen.items()}
        self.run("migrate")
        self.database = stack.enter_context(psycopg.connect(conninfo, autocommit=True))

    def run(self, *arguments: str) -> str:
        """Run an `inbound` command to its end, and return what it printed."""
        command = [*INBOUND, *arguments]
        return subprocess.check_output(command, env=self.environment, cwd=self.folder, text=True)

    def start_listeners(self) -> subprocess.Popen[bytes]:
        process = self._start([*INBOUND, "serve"])
        wait_until(lambda: is_listening(self.port))
        return process

    def start_workers(self, count: int = 2) -> list[subprocess.Popen[bytes]]:
        expected = self.count("procrastinate_workers") + count
        workers = [self._start(WORKER) for _ in range(count)]
        wait_until(lambda: self.count("procrastinate_workers") >= expected)
        return workers

    def start_everything(self) -> None:
        self._start([*INBOUND, "up"])
        wait_until(lambda: is_listening(self.port) and self.count("procrastinate_workers"))

    def connect(self) -> contextlib.closing[http.client.HTTPConnection]:
        return contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60))

    def value(self, query: str, *values: object) -> object:
        return self.database.execute(query, values or None).fetchone()[0]

    def count(self, table: str) -> int:
        return self.value(f"SELECT count(*) FROM {table}")

    def _start(self, command: list[str]) -> subprocess.Popen[bytes]:
        process = launch(command, self.folder / "log", self.environment, self.folder)
        self._stack.callback(process.wait)
        self._stack.callback(process.terminate)
        return process


@contextlib.contextmanager
def scratch_service(**settings: str) -> Iterator[Service]:
    """A migrated database with nothing started yet. Settings are named without their prefix."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="inbound-bench-")))
        yield Service(folder, stack.enter_context(embedded.running(folder)), stack, settings)


def post(connection: http.client.HTTPConnection, raw: bytes) -> None:
    headers = {"Content-Type": "message/rfc822", "X-Ingest-Token": INGEST_TOKEN}
    connection.request("POST", "/api/ingest/email", raw, headers)
    response = connection.getresponse()
    answer = response.read()
    if response.status != 202:
        raise SystemExit(f"POST answered {response.status}: {answer!r}")


def wait_until(holds: Callable[[], object], seconds: float = 600, step: float = 0.05) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            raise SystemExit(f"Gave up waiting after {seconds:g} s")
        time.sleep(step)


def percentile(samples: Sequence[float], rank: int) -> float:
    return statistics.quantiles(samples, n=100, method="inclusive")[rank - 1]
