"""What commands that use the database share."""

import asyncio
import functools
from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec

import click
import psycopg

from inbound.db.database import open_database
from inbound.db.outages import BriefOutages
from inbound.db.pool import Pool, is_outage
from inbound.errors import SetupError, describe
from inbound.logs import configure_logging
from inbound.settings import Settings, load_settings

P = ParamSpec("P")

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
            raise SetupError(
                f"The database failed ({describe(error)}). Check it, and run this again."
            ) from None

    return invoke
