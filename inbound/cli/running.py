"""What commands that use the database share."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec, TypeAlias, TypeVar

import psycopg

from inbound.db.database import open_database, server
from inbound.db.embedded import cluster
from inbound.db.outages import BriefOutages
from inbound.db.pool import Connection, DatabaseUnreachable, Pool, connect, is_outage
from inbound.errors import SetupError, describe
from inbound.logs import configure_logging
from inbound.settings import Settings, load_settings

P = ParamSpec("P")
T = TypeVar("T")
Command: TypeAlias = Callable[Concatenate[Pool, Settings, P], Awaitable[None]]


def with_database(command: Command[P]) -> Callable[P, None]:
    """Turn `async def command(pool, settings, ...)` into a function that click can call."""
    return _runnable(command, may_create=False)


def creating_database(command: Command[P]) -> Callable[P, None]:
    """`with_database` for a command that may be the first to run, and so makes the library."""
    return _runnable(command, may_create=True)


def with_connection(
    command: Callable[Concatenate[Connection, Settings, P], Awaitable[None]],
) -> Callable[P, None]:
    """`with_database` for a command that needs one connection."""

    @functools.wraps(command)
    async def run(pool: Pool, settings: Settings, /, *args: P.args, **kwargs: P.kwargs) -> None:
        async with pool.connection() as connection:
            await command(connection, settings, *args, **kwargs)

    return with_database(run)


def _runnable(command: Command[P], may_create: bool) -> Callable[P, None]:
    async def run(*args: P.args, **kwargs: P.kwargs) -> None:
        settings = _settings(may_create)
        async with open_database(settings) as pool:
            await command(pool, settings, *args, **kwargs)

    @functools.wraps(command)
    def invoke(*args: P.args, **kwargs: P.kwargs) -> None:
        configure_logging(BriefOutages())
        try:
            asyncio.run(run(*args, **kwargs))
        except psycopg.Error as error:
            if not is_outage(error):
                raise
            raise _failed(error) from None

    return invoke


def on_any_schema(operation: Callable[[Connection], Awaitable[T]], *, may_create: bool) -> T:
    """Run `operation` on the database as it is, where `with_database` would want its schema current."""

    async def run(conninfo: str) -> T:
        async with await connect(conninfo) as connection:
            return await operation(connection)

    try:
        with server(_settings(may_create)) as conninfo:
            return asyncio.run(run(conninfo))
    except psycopg.Error as error:
        raise _failed(error) from None


def _settings(may_create: bool) -> Settings:
    settings = load_settings()
    if not (may_create or settings.database_url or cluster.exists(settings.data_dir)):
        raise SetupError(
            f"There is no library in {settings.data_dir}. Check INBOUND_DATA_DIR, or run `inbound up` first."
        )
    return settings


def _failed(error: psycopg.Error) -> SetupError:
    return DatabaseUnreachable(f"The database failed ({describe(error)}). Check it, and run this again.")
