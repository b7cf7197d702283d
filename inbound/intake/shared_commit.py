"""Mails that arrive during a commit share the next one. A lone mail waits for nothing."""

import asyncio
from collections.abc import Sequence
from weakref import WeakKeyDictionary

import psycopg

from inbound.db.pool import Pool
from inbound.intake import store
from inbound.intake.store import NewIntake

MAX_MAILS = 64
# How long a commit may keep other mails waiting, whether they are in it or behind it.
PATIENCE_SECONDS = 2.0

Ids = list[int | None]


class _Group:
    """The mails of one commit, which starts when the commit before it has ended."""

    def __init__(self, pool: Pool, before: "_Group | None") -> None:
        self.intakes: list[NewIntake] = []
        self.has_started = False
        self.commit: asyncio.Task[Ids] = asyncio.create_task(
            self._commit(pool, before.commit if before else None)
        )

    async def _commit(self, pool: Pool, before: asyncio.Task[Ids] | None) -> Ids:
        if before and not before.done():
            await asyncio.wait([before], timeout=PATIENCE_SECONDS)
        self.has_started = True
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await _write(pool, self.intakes)


_latest: WeakKeyDictionary[Pool, _Group] = WeakKeyDictionary()


async def commit(pool: Pool, intake: NewIntake) -> int | None:
    """Returns the intake's id once it is committed, or None for a known message."""
    if not intake.is_large:
        group = _latest.get(pool)
        if not group or group.has_started or len(group.intakes) == MAX_MAILS:
            group = _latest[pool] = _Group(pool, group)
        place = len(group.intakes)
        group.intakes.append(intake)
        try:
            # Shielded, so that a client who hangs up does not cancel the others' commit.
            return (await asyncio.shield(group.commit))[place]
        except (psycopg.Error, TimeoutError):
            pass  # Which mail is at fault, if any, shows when each has a commit of its own.
    return (await _write(pool, [intake]))[0]


async def _write(pool: Pool, intakes: Sequence[NewIntake]) -> Ids:
    async with pool.connection() as connection, connection.transaction():
        return await store.add(connection, intakes)
