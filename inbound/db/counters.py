"""Totals of every process's metrics. Kept in PostgreSQL, they add up across machines and restarts."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import psycopg

from inbound import metrics
from inbound.db.pool import Connection, Pool
from inbound.db.rows import columns

SAVE_EVERY_SECONDS = 1


@contextlib.asynccontextmanager
async def saving_metrics(pool: Pool) -> AsyncIterator[None]:
    leaving = asyncio.Event()

    async def keep_saving() -> None:
        while not leaving.is_set():
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(leaving.wait(), SAVE_EVERY_SECONDS)
            # In an outage the counts stay unsaved, and go with the next save.
            with contextlib.suppress(psycopg.Error):
                await save(pool)

    saver = asyncio.create_task(keep_saving())
    try:
        yield
    finally:
        leaving.set()
        await saver


async def save(pool: Pool) -> None:
    if not metrics.unsaved:
        return
    batch = sorted(metrics.unsaved.items())
    metrics.unsaved.clear()
    rows = [(*series, amount) for series, amount in batch]
    try:
        async with pool.connection() as connection:
            await connection.execute(
                """INSERT INTO counters
                   SELECT * FROM unnest(%s::text[], %s::text[], %s::float8[], %s::float8[])
                   ON CONFLICT (name, label, bucket) DO UPDATE SET total = counters.total + excluded.total""",
                columns(rows),
            )
    except psycopg.Error:
        for series, amount in batch:
            metrics.unsaved[series] += amount
        raise


async def totals(connection: Connection) -> dict[metrics.Series, float]:
    cursor = await connection.execute("SELECT name, label, bucket, total FROM counters")
    return {metrics.Series(name, label, bucket): total async for name, label, bucket, total in cursor}
