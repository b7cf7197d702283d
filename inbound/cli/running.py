"""What commands that use the database share."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec, TypeVar

import click
import psycopg

from inbound.db.database import open_database, server
from inbound.db.outages import BriefOutages
from inbound.db.pool import Connection, Pool, connect, is_outage
from inbound.errors import SetupError, describe
from inbound.logs import configure_logging
from inbound.settings import Settings, load_settings

P = ParamSpec("P")
T = TypeVar("T")

ROW_ID = click.IntRange(1, 2**63 - 1)


def with_database(command: Callable[Concatenate[Pool, Settings, P], Awaitable[None]]) -> Callable[P, None]:
    """Turn `async def command(pool, settings, ...)` into a function that click can call."""

    async def run(*args: P.args, **kwargs: P.kwargs) -> None:
        settings = load_settings()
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


def on_any_schema(operation: Callable[[Connection], Awaitable[T]]) -> T:
    """Run `operation` on the database as it is, where `with_database` would want its schema current."""

    async def run(conninfo: str) -> T:
        async with await connect(conninfo) as connection:
            return await operation(connection)

    try:
        with server(load_settings()) as conninfo:
            return asyncio.run(run(conninfo))
    except psycopg.Error as error:
        raise _failed(error) from None


def _failed(error: psycopg.Error) -> SetupError:
    return SetupError(f"The database failed ({describe(error)}). Check it, and run this again.")
