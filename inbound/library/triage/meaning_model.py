"""Fetching the sentence model, and the record of whether it works."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from datetime import timedelta
from typing import Literal

import structlog

from inbound.db.pool import Connection, Pool
from inbound.errors import Crash, PermanentFailure, describe
from inbound.jobs.kinds import FEATURES, FETCH_MODEL, TIME_LIMIT_SECONDS
from inbound.jobs.later import enqueue_once
from inbound.jobs.sandbox import Sandbox
from inbound.ranking import model_process

RETRY_AFTER = timedelta(minutes=15)
PROCESS_SECONDS = TIME_LIMIT_SECONDS - 10

ModelState = Literal["ready", "untried", "failed", "due", "off"]  # due: failed, and to be tried again

log = structlog.get_logger()


async def model_state(connection: Connection, name: str) -> ModelState:
    if name == "off":
        return "off"
    cursor = await connection.execute(
        """SELECT CASE WHEN error IS NULL THEN 'ready' WHEN tried_at > now() - %s THEN 'failed' ELSE 'due' END
           FROM meaning_models WHERE name = %s""",
        [RETRY_AFTER, name],
    )
    row = await cursor.fetchone()
    return row[0] if row else "untried"


async def ask_for_model(connection: Connection, name: str) -> ModelState:
    state = await model_state(connection, name)
    if state in ("untried", "due"):
        await enqueue_once(connection, FETCH_MODEL)
    return state


async def fetch_model(pool: Pool, name: str) -> None:
    """A job of its own, so that a hub that is slow or away holds nothing up."""
    async with pool.connection() as connection:
        if await model_state(connection, name) not in ("untried", "due"):
            return
    async with process_for(pool, name) as process:
        await process.run(model_process.embed, name, ["A first text"])
        await _record(pool, name, None)
    async with pool.connection() as connection:
        await enqueue_once(connection, FEATURES)


@contextlib.asynccontextmanager
async def process_for(pool: Pool, name: str | None) -> AsyncIterator[Sandbox]:
    """A process that ends with the block, and so gives all its memory back. A failure is put on record."""
    try:
        async with contextlib.aclosing(Sandbox()) as process, asyncio.timeout(PROCESS_SECONDS):
            yield process
    except (Crash, PermanentFailure, TimeoutError) as failure:
        if not name:
            raise
        error = describe(failure) if str(failure) else f"no answer in {PROCESS_SECONDS} s"
        log.warning("meaning.failed", model=name, error=error)
        await _record(pool, name, error)


async def why_no_meaning(connection: Connection, name: str) -> str | None:
    """For status. None if the model works, or nothing has needed it yet."""
    if name == "off":
        return "The meaning model is off"
    cursor = await connection.execute("SELECT error FROM meaning_models WHERE name = %s", [name])
    if attempt := await cursor.fetchone():
        return f"The meaning model could not be loaded ({attempt[0]})" if attempt[0] else None
    await cursor.execute("SELECT FROM link_features LIMIT 1")
    return "The meaning model has not been fetched yet" if cursor.rowcount else None


async def _record(pool: Pool, name: str, error: str | None) -> None:
    async with pool.connection() as connection:
        await connection.execute(
            """INSERT INTO meaning_models (name, tried_at, error) VALUES (%s, now(), %s)
               ON CONFLICT (name) DO UPDATE SET tried_at = now(), error = excluded.error""",
            [name, error],
        )
