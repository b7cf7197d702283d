"""Calls that arrive while one is at the database share the next round trip. A lone call waits for nothing."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

import psycopg

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_ITEMS = 64
# How long a round may keep others waiting, whether they are in it or behind it.
PATIENCE_SECONDS = 2.0


class Shared(Generic[Item, Result]):
    """`run` takes the items of one round, and gives their results in the same order."""

    def __init__(self, run: Callable[[Sequence[Item]], Awaitable[Sequence[Result]]]) -> None:
        self._run = run
        self._round: asyncio.Task[Sequence[Result]] | None = None
        self._gathering: list[Item] | None = None  # that round's items, until it starts

    async def __call__(self, item: Item) -> Result:
        if not self._round or self._gathering is None or len(self._gathering) == MAX_ITEMS:
            self._gathering = []
            self._round = asyncio.create_task(self._run_after(self._round, self._gathering))
        place = len(self._gathering)
        self._gathering.append(item)
        try:
            # Shielded, so that a caller who gives up does not cancel the others.
            return (await asyncio.shield(self._round))[place]
        except (psycopg.Error, TimeoutError):
            # Which item is at fault, if any, shows when each has a round of its own.
            return (await self._run([item]))[0]

    async def _run_after(
        self, before: asyncio.Task[Sequence[Result]] | None, items: list[Item]
    ) -> Sequence[Result]:
        if before and not before.done():
            await asyncio.wait([before], timeout=PATIENCE_SECONDS)
        if self._gathering is items:
            self._gathering = None
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await self._run(items)
