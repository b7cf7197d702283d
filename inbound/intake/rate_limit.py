"""Fixed windows through `limits`, counted in PostgreSQL so that they hold across processes and restarts."""

import hashlib
import math
import time
from collections import Counter
from collections.abc import Sequence
from itertools import count

import limits
import psycopg
from limits.aio.storage import Storage
from limits.aio.strategies import FixedWindowRateLimiter

from inbound.db.pool import Pool
from inbound.db.sharing import Shared

_ADD_HITS = """
    INSERT INTO rate_windows AS w VALUES (%s, %s, now() + make_interval(secs => %s))
    ON CONFLICT (key) DO UPDATE SET
        hits = excluded.hits + CASE WHEN w.ends_at > now() THEN w.hits ELSE 0 END,
        ends_at = CASE WHEN w.ends_at > now() THEN w.ends_at ELSE excluded.ends_at END
    RETURNING hits"""


class RateLimit:
    """Allows each subject, such as a token or a client address, `notation` hits."""

    def __init__(self, pool: Pool, name: str, notation: str) -> None:
        self._name = name
        self._windows = limits.parse_many(notation)
        self._limiter = FixedWindowRateLimiter(_PostgresStorage(pool))

    async def hit(self, subject: str) -> int | None:
        """Count one hit. Returns the seconds to wait if it is one too many."""
        for window in self._windows:
            if not await self._limiter.hit(window, self._name, _hashed(subject)):
                return await self._seconds_left(window, subject)
        return None

    async def wait(self, subject: str) -> int | None:
        """The seconds to wait if the next hit would be one too many. Counts nothing."""
        for window in self._windows:
            if not await self._limiter.test(window, self._name, _hashed(subject)):
                return await self._seconds_left(window, subject)
        return None

    async def _seconds_left(self, window: limits.RateLimitItem, subject: str) -> int:
        stats = await self._limiter.get_window_stats(window, self._name, _hashed(subject))
        return max(1, math.ceil(stats.reset_time - time.time()))


def _hashed(subject: str) -> str:
    return hashlib.sha256(subject.encode()).hexdigest()  # the subject may be a secret


class _PostgresStorage(Storage):
    STORAGE_SCHEME = None

    def __init__(self, pool: Pool) -> None:
        super().__init__()
        self._pool = pool
        self._count_shared = Shared(self._count)

    @property
    def base_exceptions(self) -> type[Exception]:
        return psycopg.Error

    async def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        return await self._count_shared((key, expiry, amount))

    async def _count(self, hits: Sequence[tuple[str, int, int]]) -> list[int]:
        """Equal hits are added at once, and each is told the total that it would have made alone."""
        totals = {}
        for hit, times in Counter(hits).items():
            key, expiry, amount = hit
            total = int(await self._number(_ADD_HITS, key, amount * times, expiry))
            totals[hit] = count(total - amount * (times - 1), amount)
        return [next(totals[hit]) for hit in hits]

    async def get(self, key: str) -> int:
        return int(
            await self._number("SELECT hits FROM rate_windows WHERE key = %s AND ends_at > now()", key)
        )

    async def get_expiry(self, key: str) -> float:
        left = await self._number(
            "SELECT date_part('epoch', ends_at - now()) FROM rate_windows WHERE key = %s", key
        )
        return time.time() + left

    async def check(self) -> bool:
        return await self._number("SELECT 1") == 1

    async def reset(self) -> int:
        return int(
            await self._number(
                "WITH gone AS (DELETE FROM rate_windows RETURNING 1) SELECT count(*) FROM gone"
            )
        )

    async def clear(self, key: str) -> None:
        await self._number("DELETE FROM rate_windows WHERE key = %s RETURNING hits", key)

    async def _number(self, query: str, *values: object) -> float:
        async with self._pool.connection() as connection:
            row = await (await connection.execute(query, values)).fetchone()
        return row[0] if row else 0
