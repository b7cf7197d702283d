"""Creates, starts and stops the PostgreSQL server of one cluster folder."""

import fcntl
import os
import pwd
import shutil
import signal
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from psycopg import pq

from inbound.db.embedded import installations
from inbound.db.embedded.locks import is_locked
from inbound.db.embedded.programs import run
from inbound.db.migrate import OLDEST_SERVER
from inbound.errors import SetupError
from inbound.memory import FRUGAL_MALLOC

SUPERUSER = "postgres"
DATABASE = "inbound"
PORT = 5432  # Only names the socket.
# Root's server runs under a number that no account has, so that it shares nothing with other daemons.
SPARE_UID = 65530
PATIENCE_SECONDS = 600  # Recovery replays up to a gigabyte of write-ahead log.
SETTINGS = {
    "listen_addresses": "",
    "port": PORT,
    "unix_socket_directories": ".",
    "unix_socket_permissions": "0700",
    "max_connections": 100 + 12 * (os.cpu_count() or 1),
    # The system's own cache holds the rest, and gives it up when other programs need the room.
    "shared_buffers": "24MB",
    "temp_buffers": "1MB",  # each connection keeps what it has used
    "default_statistics_target": 50,  # ANALYZE holds 300 rows in memory for each
    "maintenance_work_mem": "16MB",
    "max_parallel_workers_per_gather": 0,
    "jit": "off",
    "log_checkpoints": "off",
    # Statements and the details of errors may quote mail.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}


def create(cluster: Path) -> None:
    """Build the cluster under another name, so that one which exists is always whole."""
    for unfinished in cluster.parent.glob(f"{cluster.name}.draft-*"):
        shutil.rmtree(unfinished, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(prefix=f"{cluster.name}.draft-", dir=cluster.parent))
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")  # initdb insists on an account with a name.
        os.chown(draft, nobody.pw_uid, nobody.pw_gid)
    if not (installation := installations.find(draft.stat().st_uid)):
        draft.rmdir()
        raise SetupError(
            f"This machine has no PostgreSQL {OLDEST_SERVER} or later. "
            "Install its server package, or set INBOUND_DATABASE_URL."
        )
    access = [f"--username={SUPERUSER}", "--auth-local=trust", "--auth-host=reject"]
    run([installation.programs / "initdb", *_locale(installation.major), *access], draft)
    single = ["--single", "-c", "exit_on_error=on", "postgres"]
    run([installation.programs / "postgres", *single], draft, input=f"CREATE DATABASE {DATABASE}")
    if os.geteuid() == 0:
        _hand_over(draft)
    draft.rename(cluster)
    folder = os.open(cluster.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)


def is_alive(cluster: Path) -> bool:
    """Every server process inherits a lock from `_launch`. Unlike a pid, that cannot be mistaken."""
    return is_locked(cluster / "PG_VERSION", against=fcntl.LOCK_SH)


def ensure_started(cluster: Path, conninfo: str) -> None:
    """Also waits out a server that is recovering or stopping, and the children of a killed one."""
    launched = False
    deadline = time.monotonic() + PATIENCE_SECONDS
    while pq.PGconn.ping(f"{conninfo} connect_timeout=5".encode()) != pq.Ping.OK:
        if time.monotonic() > deadline:
            raise SetupError(f"The embedded PostgreSQL does not answer. See {_log(cluster)}.")
        if not is_alive(cluster):
            if launched:
                raise SetupError(f"The embedded PostgreSQL did not start: {_cause(cluster)}")
            _launch(cluster)
            launched = True
        time.sleep(0.02)


def stop(cluster: Path) -> None:
    if is_alive(cluster) and (pid := _recorded_pid(cluster)):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGINT)  # PostgreSQL's "fast" shutdown.
        deadline = time.monotonic() + PATIENCE_SECONDS
        while is_alive(cluster) and time.monotonic() < deadline:
            time.sleep(0.01)


def _launch(cluster: Path) -> None:
    if cluster.stat().st_uid == 0:  # Root has copied the folder here.
        _hand_over(cluster)
    options = [f"--{name}={value}" for name, value in SETTINGS.items()]
    postgres = _postgres_for(cluster)
    # A stale pid may by now be another program's. This makes PostgreSQL overlook that one pid,
    # while it still refuses to start if the old shared memory is in use.
    env = FRUGAL_MALLOC | {"PG_GRANDPARENT_PID": str(_recorded_pid(cluster) or 0)}
    with (cluster / "PG_VERSION").open() as life, _log(cluster).open("a") as log:
        if os.geteuid() == 0:
            os.fchown(log.fileno(), cluster.stat().st_uid, -1)
        fcntl.flock(life, fcntl.LOCK_EX)
        # The shell detaches the server, which may have to outlive us.
        command: list[str | Path] = ["/bin/sh", "-c", '"$@" &', "sh", postgres, *options]
        run(command, cluster, env, stdout=log, stderr=log, pass_fds=[life.fileno()])


def _locale(major: int) -> list[str]:
    """Unicode's letter cases, and an order by code point, which no upgrade of the system can change."""
    if major >= 17:
        cases = ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    else:
        cases = [f"--lc-ctype={'en_US' if sys.platform == 'darwin' else 'C'}.UTF-8"]
    return ["--encoding=UTF8", "--locale=C", *cases]


def _postgres_for(cluster: Path) -> Path:
    """Only the major version that made a cluster can open it."""
    major = int((cluster / "PG_VERSION").read_text())
    if not (installation := installations.find(cluster.stat().st_uid, major)):
        raise SetupError(
            f"The library in {cluster.parent} needs PostgreSQL {major}, which this machine lacks. "
            "Install it, or move the library: `inbound backup` on a machine that has it, "
            "then `inbound restore` into a new INBOUND_DATA_DIR."
        )
    return installation.programs / "postgres"


def _hand_over(cluster: Path) -> None:
    """Give the cluster to the owner of the data folder, or to the spare number if that is root."""
    folder = cluster.parent.stat()
    uid, gid = (folder.st_uid, folder.st_gid) if folder.st_uid else (SPARE_UID, SPARE_UID)
    for path in (*cluster.rglob("*"), cluster):
        os.chown(path, uid, gid, follow_symlinks=False)


def _recorded_pid(cluster: Path) -> int | None:
    try:
        return abs(int((cluster / "postmaster.pid").read_text().partition("\n")[0]))
    except (FileNotFoundError, ValueError):
        return None


def _log(cluster: Path) -> Path:
    return cluster / "server.log"


def _cause(cluster: Path) -> str:
    lines = _log(cluster).read_text(errors="replace").splitlines()[-5:]
    fatal = [line for line in lines if "FATAL" in line or "PANIC" in line]
    return f"{' '.join((fatal or lines)[-1:])} (see {_log(cluster)})."
