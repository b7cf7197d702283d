"""Connections. They are in autocommit: a use case with several writes opens `connection.transaction()`."""

import contextlib
import select
from collections.abc import AsyncIterator
from functools import partial
from typing import Any, TypeAlias

import orjson
import psycopg
from psycopg.rows import TupleRow
from psycopg.types.json import set_json_dumps, set_json_loads
from psycopg_pool import AsyncConnectionPool

from inbound.errors import SetupError

Connection: TypeAlias = psycopg.AsyncConnection[TupleRow]
Pool: TypeAlias = AsyncConnectionPool[Connection]

POOL_SIZE = 8
WAIT_SECONDS = 5
_OPTIONS: dict[str, Any] = {
    "connect_timeout": WAIT_SECONDS,
    "tcp_user_timeout": 30_000,
    "keepalives_idle": 30,
    "client_encoding": "UTF8",
    "fallback_application_name": "inbound",
}
# An acknowledged mail must be on disk, whatever the server's default; a vanished client must not keep locks.
_SESSION = """
    SET timezone = 'UTC'; SET jit = off; SET default_transaction_isolation = 'read committed';
    SET idle_in_transaction_session_timeout = '2min';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'"""
# Connection, resource, shutdown and system errors, a server that has become a standby, and a locked table.
_OUTAGE_STATES = ("08", "53", "57P", "58", "25006", "55P03")


class DatabaseUnreachable(SetupError):
    pass


def is_outage(error: BaseException) -> bool:
    """Whether the database is at fault, and not what was asked of it."""
    if not isinstance(error, psycopg.Error):
        return False
    if error.sqlstate:
        return error.sqlstate.startswith(_OUTAGE_STATES)
    return isinstance(error, psycopg.OperationalError)


async def connect(conninfo: str) -> Connection:
    try:
        connection = await psycopg.AsyncConnection.connect(conninfo, **_OPTIONS)
    except psycopg.ProgrammingError:
        # libpq's message would quote the URL, password and all.
        raise SetupError(
            "INBOUND_DATABASE_URL: write it as postgresql://user:password@host:5432/name"
        ) from None
    except psycopg.OperationalError as error:
        cause = str(error).splitlines()[0].removeprefix("connection failed: ")
        raise DatabaseUnreachable(
            f"Cannot reach the database: {cause}. Start it, or check INBOUND_DATABASE_URL."
        ) from None
    await _configure(connection)
    return connection


@contextlib.asynccontextmanager
async def open_pool(conninfo: str, size: int = POOL_SIZE, set_up: str = "") -> AsyncIterator[Pool]:
    """`set_up` is SQL to run on each new connection."""

    async def check(connection: Connection) -> None:
        # An idle connection has nothing to read unless the server has left, so this costs no round trip.
        poller = select.poll()
        poller.register(connection.fileno(), select.POLLIN)
        if poller.poll(0):
            try:
                await pool.check_connection(connection)
            except psycopg.Error:
                await pool.drain()  # its siblings are dead too
                raise

    pool: Pool = AsyncConnectionPool(
        conninfo,
        kwargs=_OPTIONS,
        min_size=1,
        max_size=size,
        open=False,
        configure=partial(_configure, set_up=set_up),
        check=check,
        timeout=WAIT_SECONDS,
        # Giving up early lets the next caller try at once; the pool's own back-off grows to minutes.
        reconnect_timeout=2,
    )
    async with pool:
        yield pool


async def _configure(connection: Connection, set_up: str = "") -> None:
    # Set here and not among the options, which Procrastinate reuses for its listener.
    await connection.set_autocommit(True)
    set_json_dumps(orjson.dumps, connection)
    set_json_loads(orjson.loads, connection)
    await connection.execute(f"{_SESSION}; {set_up}")
