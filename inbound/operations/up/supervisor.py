"""`inbound up`: the database, the listeners and the workers, each started again whenever it ends."""

import asyncio
import fcntl
import os
import signal
import time
from collections.abc import Callable
from contextlib import ExitStack
from types import FrameType

import structlog
from psycopg import pq
from psycopg.conninfo import make_conninfo

from inbound.db.database import server
from inbound.db.embedded import cluster as embedded
from inbound.db.embedded.locks import locked
from inbound.db.migrate import migrate
from inbound.db.pool import POOL_SIZE, connect
from inbound.errors import SetupError, describe
from inbound.jobs.kinds import TIME_LIMIT_SECONDS
from inbound.operations.up.host import answers, listen, usable_cores
from inbound.operations.up.parts import BackOff, Part
from inbound.settings import Settings

SERVE = ["inbound", "serve"]
WORKER = ["procrastinate", "--app=inbound.worker.app", "worker", "--concurrency=4"]
# Ranking a long list takes memory, so only the first worker takes that queue. Its polls do for all.
FURTHER_WORKER = [*WORKER, "--queues=inbound,maintenance", "--fetch-job-polling-interval=5"]
# More would queue so many mails at a local screening model that it could not answer in time.
WORKERS_WITH_A_MODEL = 2
TICK_SECONDS = 0.1
STOP_SECONDS = TIME_LIMIT_SECONDS + 15

log = structlog.get_logger()


class Supervisor:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._stopping = False
        self._database_back_off = BackOff()
        self._database_away = False

    def run(self, announce: Callable[[], None]) -> int:
        """Run until a signal says to stop, and return the exit status. Calls `announce` once we listen."""
        signal.signal(signal.SIGINT, self._on_signal)
        signal.signal(signal.SIGTERM, self._on_signal)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
            signal.signal(signal.SIGHUP, self._on_signal)
        with ExitStack() as stack:
            if not self._settings.database_url:
                self._claim_data_dir(stack)
            listen(self._settings.bind).close()  # A busy port fails here, before anything starts.
            conninfo = stack.enter_context(server(self._settings))
            workers = asyncio.run(_prepare(conninfo))
            if self._settings.screening_url:
                workers = min(workers, WORKERS_WITH_A_MODEL)
            serve = Part("serve", SERVE)
            parts = [serve, Part("worker-1", WORKER)]
            parts += [Part(f"worker-{number + 1}", FURTHER_WORKER) for number in range(1, workers)]
            for part in parts:
                stack.callback(part.kill)
            stack.callback(_finish_work_in_hand, parts)

            listening = False
            while not self._stopping:
                for part in parts:
                    if (status := part.collect()) is None:
                        continue
                    has_refused = part is serve and not listening and 0 < status != os.EX_TEMPFAIL
                    if has_refused and _database_answers(conninfo):
                        return status  # It has said which setting is wrong, and a restart would not mend it.
                    log.warning("part.ended", part=part.name, status=status)
                # Workers wait for the first listening, so that a refusal to start is all that is printed.
                self._start_what_is_missing(conninfo, parts if listening else [serve])
                if not listening and (listening := answers(self._settings.bind)):
                    announce()
                time.sleep(TICK_SECONDS)
        return 0

    def _on_signal(self, number: int, _frame: FrameType | None) -> None:
        if self._stopping and number == signal.SIGINT:
            raise KeyboardInterrupt  # A second Ctrl-C does not wait for the work in hand.
        self._stopping = True

    def _claim_data_dir(self, stack: ExitStack) -> None:
        data_dir = self._settings.data_dir
        try:
            data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (lock := data_dir / "up.lock").exists():
                lock.touch()
            stack.enter_context(locked(lock, fcntl.LOCK_EX | fcntl.LOCK_NB))
        except BlockingIOError:
            raise SetupError(f"`inbound up` is already running on {data_dir}. Stop that one first.") from None
        except OSError as error:
            raise SetupError(f"Cannot use {data_dir}: {error.strerror}. Check INBOUND_DATA_DIR.") from None

    def _start_what_is_missing(self, conninfo: str, parts: list[Part]) -> None:
        if not self._database_back_off.is_over(time.monotonic()):
            return
        try:
            if not self._settings.database_url and not embedded.is_alive(self._settings.data_dir):
                log.warning("part.ended", part="database")
                self._database_back_off.fail(time.monotonic())
                embedded.revive(self._settings.data_dir)
            if (due := [part for part in parts if part.is_due()]) and self._database_is_there(conninfo):
                for part in due:
                    part.start()
        except (SetupError, OSError) as error:
            log.error("part.not_started", error=describe(error))

    def _database_is_there(self, conninfo: str) -> bool:
        """Without it a part would only end again, so it is waited for, however long that takes."""
        away = not _database_answers(conninfo)
        if away:
            self._database_back_off.fail(time.monotonic())
        if away != self._database_away:
            log.warning("database.away" if away else "database.back")
        self._database_away = away
        return not away


async def _prepare(conninfo: str) -> int:
    """Migrate, and return how many workers to run: one a core, as far as the server has connections."""
    async with await connect(conninfo) as connection:
        await migrate(connection)
        [(allowed,)] = await (await connection.execute("SHOW max_connections")).fetchall()
    # Each process has a pool and a listener. Two shares stay free, for `serve` and for commands.
    return max(1, min(usable_cores(), int(allowed) // (POOL_SIZE + 1) - 2))


def _database_answers(conninfo: str) -> bool:
    return pq.PGconn.ping(make_conninfo(conninfo, connect_timeout=2).encode()) == pq.Ping.OK


def _finish_work_in_hand(parts: list[Part]) -> None:
    for part in parts:
        part.ask_to_stop()
    deadline = time.monotonic() + STOP_SECONDS
    for part in parts:
        part.wait(deadline)
