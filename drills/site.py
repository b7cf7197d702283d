"""An installation to do harm to: real processes on a scratch database, and the faults that they suffer."""

import asyncio
import contextlib
import signal
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

import psutil
import psycopg

from benchmarks.support.service import Service
from inbound.db.embedded import cluster as embedded
from tests.support.processes import INBOUND, WORKER, eventually, free_port, is_listening, launch


class Daemon:
    """A process that is started again when it ends, as by a service manager, while `restart` is true."""

    def __init__(self, command: list[str], environment: dict[str, str], log: Path, restart: bool) -> None:
        self._command, self._environment, self._log, self.restart = command, environment, log, restart
        self.start()

    def start(self) -> None:
        self.process = launch(self._command, self._log, self._environment, self._log.parent)

    def is_running(self) -> bool:
        return self.process.poll() is None

    async def exit_status(self) -> int:
        await eventually(lambda: not self.is_running(), 120)
        return self.process.returncode


class Site:
    def __init__(self, service: Service, logs: Path) -> None:
        self.service, self.log = service, logs / "log"
        self.daemons: list[Daemon] = []
        self.ports: list[int] = []

    def start_web(self, restart: bool = True) -> Daemon:
        self.ports.append(port := free_port())
        return self._start([*INBOUND, "serve"], restart, INBOUND_BIND=f"127.0.0.1:{port}")

    def start_worker(self, restart: bool = True) -> Daemon:
        return self._start(WORKER, restart)

    def start_up(self) -> Daemon:
        """`inbound up`, in charge of the embedded database. Nothing restarts it."""
        self.ports.append(self.service.port)
        return self._start([*INBOUND, "up"], False, INBOUND_DATABASE_URL="")

    async def listening(self) -> None:
        await eventually(lambda: all(map(is_listening, self.ports)))

    def connect(self) -> psycopg.Connection:
        return psycopg.connect(self.service.conninfo, autocommit=True)

    def rows(self, query: str) -> list[tuple]:
        with self.connect() as connection:
            cursor = connection.execute(query)
            return cursor.fetchall() if cursor.description else []

    def count(self, table: str) -> int | None:
        """None while the database is away."""
        with contextlib.suppress(psycopg.OperationalError):
            return self.rows(f"SELECT count(*) FROM {table}")[0][0]
        return None

    def cut_connections(self) -> None:
        self.rows(
            """SELECT pg_terminate_backend(pid) FROM pg_stat_activity
               WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"""
        )

    def signal_database(self, number: signal.Signals) -> None:
        """Signal every process of the scratch server."""
        pid = (self.service.folder / "postgres/postmaster.pid").read_text().partition("\n")[0]
        postmaster = psutil.Process(int(pid))
        postmaster.suspend()  # so that it starts no process that we would miss
        for process in (*postmaster.children(), postmaster):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(number)

    async def revive_database(self) -> None:
        await asyncio.to_thread(embedded.revive, self.service.folder)

    @contextlib.asynccontextmanager
    async def mail_in_hand(self) -> AsyncIterator[None]:
        """Enter with mail on its way. Inside, a worker is stopped in the middle of its transaction."""
        with contextlib.closing(self.connect()) as blocker:
            blocker.execute("BEGIN; LOCK links IN EXCLUSIVE MODE")
            await eventually(
                lambda: self.count("pg_locks WHERE NOT granted AND relation = 'links'::regclass")
            )
            yield

    def _start(self, command: list[str], restart: bool, **environment: str) -> Daemon:
        environment["PGAPPNAME"] = str(len(self.daemons))  # tells whose a connection is
        self.daemons.append(Daemon(command, self.service.environment | environment, self.log, restart))
        return self.daemons[-1]

    async def keep_restarting(self) -> None:
        while True:
            await asyncio.sleep(0.2)
            ended = [daemon for daemon in self.daemons if daemon.restart and not daemon.is_running()]
            if ended and embedded.is_alive(self.service.folder):
                for daemon in ended:
                    daemon.start()


@contextlib.asynccontextmanager
async def scratch_site(logs: Path, disk: Path | None = None, **settings: str) -> AsyncIterator[Site]:
    """A migrated database, on `disk` if given, with nothing started yet."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="inbound-drill-", dir=disk)))
        site = Site(Service(folder, stack.enter_context(embedded.running(folder)), stack, settings), logs)
        restarting = asyncio.create_task(site.keep_restarting())
        try:
            yield site
        finally:
            restarting.cancel()
            for daemon in site.daemons:
                daemon.process.kill()
                daemon.process.wait()
