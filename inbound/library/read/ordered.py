"""The first links that pass a filter, found quickly among half a million.

A filter may match most links or a handful, and PostgreSQL often cannot tell which. So they are
sought in up to three steps, each cheap where the one before gives up:

1. Walk the first links in order. That is enough if matches are common.
2. If the walk met a few, intersect the filter's index with a band at the head of the order.
3. Fetch every match through the filter's index, and sort them.

No index holds the scores of waiting links, so those are always sorted.
"""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from psycopg.rows import args_row

from inbound.db.pool import Connection
from inbound.library.read.filters import Filter, Sort

WALK_ROWS = 2000
_ENOUGH_FOR_A_BAND = 3

_KEYS: dict[Sort, str] = {
    "best": "score",
    "score": "score",
    "date": "first_seen",
    "decided": "decided_at",
    "relevance": "coalesce(ts_rank(words, %(q)s::text::tsquery), 0)::float8",
}
_WAITING_KEYS: dict[Sort, str] = {"best": "coalesce(position, score)", "score": "coalesce(value, score)"}
_COLUMNS = "first_seen, id, -id AS earliness, status"


class Row(NamedTuple):
    key: float | datetime
    first_seen: datetime
    id: int
    is_waiting: bool


async def first_rows(
    connection: Connection, wanted: Filter, sort: Sort, count: int | None, after: Row | None = None
) -> list[Row]:
    """`after` does not apply to waiting links in an order by score, since that order changes."""
    if sort not in _WAITING_KEYS or "awaiting" not in wanted.statuses:
        return await _Search(connection, wanted, sort, count, after).run()
    waiting = _Search(connection, replace(wanted, statuses=["awaiting"]), sort, count, None)
    rows = await waiting.sort_all(_WAITING_KEYS[sort], "links LEFT JOIN scores ON link_id = id")
    if others := [status for status in wanted.statuses if status != "awaiting"]:
        rows += await _Search(connection, replace(wanted, statuses=others), sort, count, after).run()
        rows.sort(key=lambda row: (row.key, row.first_seen, -row.id), reverse=True)
    return rows[:count]


class _Search:
    """Each step gives up to `count` rows, with none missing between them."""

    def __init__(
        self, connection: Connection, wanted: Filter, sort: Sort, count: int | None, after: Row | None
    ) -> None:
        self._connection, self._wanted, self._sort, self._count = connection, wanted, sort, count
        self._key = _KEYS[sort]
        # Equal scores go by date, and then in the order of their mail.
        self._ties = ["id"] if sort in ("date", "decided") else ["first_seen", "-id"]
        self._place = ", ".join([self._key, *self._ties])
        self._columns = ["key", *(tie.replace("-id", "earliness") for tie in self._ties)]
        self._order = "ORDER BY " + ", ".join(f"{column} DESC" for column in self._columns)
        self._values = wanted.values | {"statuses": wanted.statuses, "count": count}
        self._onward = "decided_at IS NOT NULL" if sort == "decided" else "true"
        if after:
            self._values |= {
                "key": after.key,
                "first_seen": after.first_seen,
                "id": after.id,
                "-id": -after.id,
            }
            self._onward = f"({self._place}) < (%(key)s, {', '.join(f'%({tie})s' for tie in self._ties)})"

    async def run(self) -> list[Row]:
        count, values, narrow = self._count, self._values, self._wanted.is_narrow
        # The indexes of author and newsletter make even many matches cheap.
        if not count or self._sort == "relevance" or values["author"] or values["newsletter"]:
            return await self.sort_all(self._key)
        rows = await self._first(self._head(max(WALK_ROWS, 2 * count), self._wanted.sql), "WHERE wanted")
        if narrow and _ENOUGH_FOR_A_BAND <= len(rows) < count:
            band = 2 * WALK_ROWS * count // len(rows)
            edge = (
                f"SELECT {', '.join(self._columns)} FROM ({self._head(band, 'true')}) head OFFSET {band - 1}"
            )
            rows = await self.sort_all(self._key, within=f"({self._place}) >= ({edge})")
        return rows if len(rows) == count else await self.sort_all(self._key)

    async def sort_all(self, key: str, tables: str = "links", within: str = "true") -> list[Row]:
        # OFFSET 0 hides the order from the planner, which would otherwise walk on in hope.
        return await self._first(
            f"""SELECT {key} AS key, {_COLUMNS} FROM {tables}
                WHERE status = ANY(%(statuses)s) AND kind = ANY(%(kinds)s)
                  AND {self._onward} AND {within} AND {self._wanted.sql} OFFSET 0"""
        )

    def _head(self, rows: int, wanted: str) -> str:
        """Each status and kind is one sorted run of an index, and PostgreSQL merges the runs as it reads."""
        runs = " UNION ALL ".join(
            f"""(SELECT {self._key} AS key, {_COLUMNS}, {wanted} AS wanted
                 FROM links WHERE status = '{status}' AND kind = '{kind}' AND {self._onward}
                 {self._order} LIMIT {rows})"""
            for status in self._wanted.statuses
            for kind in self._wanted.kinds
        )
        return f"SELECT * FROM ({runs}) runs {self._order} LIMIT {rows}"

    async def _first(self, source: str, condition: str = "") -> list[Row]:
        cursor = self._connection.cursor(row_factory=args_row(Row))
        await cursor.execute(
            f"""SELECT key, first_seen, id, status = 'awaiting'
                FROM ({source}) found {condition} {self._order} LIMIT %(count)s""",
            self._values,
            prepare=False,  # the best plan depends on the values
        )
        return await cursor.fetchall()
