"""The stock worker opens and closes nothing but its connector, so that also starts what jobs share."""

import contextlib
from collections.abc import Callable, Iterable
from functools import partial

from procrastinate import PsycopgConnector
from procrastinate.connector import Notify
from psycopg_pool import AsyncConnectionPool

from inbound.db.pool import Pool
from inbound.errors import SetupError
from inbound.jobs.wake_ups import relay_wake_ups


class Connector(PsycopgConnector):
    """`lifespan` is entered for as long as the worker runs, and yields the pool for the queue."""

    def __init__(self, lifespan: Callable[[], contextlib.AbstractAsyncContextManager[Pool]]) -> None:
        super().__init__()
        self._lifespan, self._entered = lifespan, contextlib.AsyncExitStack()

    async def open_async(self, pool: AsyncConnectionPool | None = None) -> None:
        try:
            await super().open_async(await self._entered.enter_async_context(self._lifespan()))
        except SetupError as error:
            # Procrastinate would print its causes too, and those may quote a secret.
            raise SystemExit(f"Error: {error}") from None

    async def listen_notify(self, on_notification: Notify, channels: Iterable[str]) -> None:
        await relay_wake_ups(partial(super().listen_notify, channels=channels), on_notification)

    async def close_async(self) -> None:
        await self._entered.aclose()
