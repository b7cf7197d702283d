"""The embedded PostgreSQL, shared by every process that uses one data folder.

Two locks, both on folders, do the sharing, and the kernel drops them when a process dies. Whoever
starts or stops the server holds the data folder; each user holds a share of the cluster.
"""

import fcntl
import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from psycopg.conninfo import make_conninfo

from inbound.db.embedded import server
from inbound.db.embedded.locks import is_locked, locked
from inbound.errors import SetupError

# A socket's whole path may have 103 bytes on macOS, and "/.s.PGSQL.5432" takes 14 of them.
LONGEST_SOCKET_FOLDER = 89


def conninfo(data_dir: Path) -> str:
    """How to reach the database while it runs."""
    host = str(_socket_folder(_cluster(data_dir)))
    return make_conninfo(host=host, port=server.PORT, user=server.SUPERUSER, dbname=server.DATABASE)


@contextmanager
def running(data_dir: Path) -> Iterator[str]:
    """Start the server or join it, and yield its conninfo. The last user to leave stops it."""
    cluster = _cluster(data_dir)
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(data_dir):
            if not cluster.exists():
                server.create(cluster)
        os.listdir(cluster)  # noqa: PTH208 (another user's cluster is refused here, in plain words)
    except OSError as error:
        raise SetupError(
            f"Cannot keep the database in {data_dir}: {error}. Check INBOUND_DATA_DIR."
        ) from error
    try:
        with locked(cluster, fcntl.LOCK_SH):
            revive(data_dir)
            yield conninfo(data_dir)
    finally:
        if cluster.exists():
            _stop_if_unused(cluster)


def revive(data_dir: Path) -> None:
    """Start the server unless it runs, and wait until it answers. For use inside `running`."""
    cluster = _cluster(data_dir)
    with locked(data_dir):
        _link_socket_folder(cluster)
        server.ensure_started(cluster, conninfo(data_dir))


def exists(data_dir: Path) -> bool:
    return os.path.exists(_cluster(data_dir))  # noqa: PTH110 (Path.exists raises for a closed folder)


def is_alive(data_dir: Path) -> bool:
    return server.is_alive(_cluster(data_dir))


def _stop_if_unused(cluster: Path) -> None:
    with locked(cluster.parent):
        if not is_locked(cluster):
            server.stop(cluster)
            if (link := _socket_folder(cluster)) != cluster:
                link.unlink(missing_ok=True)


def _cluster(data_dir: Path) -> Path:
    return data_dir.resolve() / "postgres"


def _socket_folder(cluster: Path) -> Path:
    """The socket lies in the cluster, which is private. A path that libpq cannot take gets a short link."""
    path = os.fsencode(cluster)
    if len(path) <= LONGEST_SOCKET_FOLDER and b"," not in path:
        return cluster
    return Path("/tmp", f"inbound-{os.geteuid()}", hashlib.sha256(path).hexdigest()[:16])


def _link_socket_folder(cluster: Path) -> None:
    link = _socket_folder(cluster)
    if link == cluster:
        return
    link.parent.mkdir(mode=0o700, exist_ok=True)
    found = link.parent.lstat()
    if found.st_uid != os.geteuid() or not stat.S_ISDIR(found.st_mode) or found.st_mode & 0o077:
        raise SetupError(f"{link.parent} is not private to you. Remove it, or shorten INBOUND_DATA_DIR.")
    if not link.is_symlink():
        link.symlink_to(cluster)
