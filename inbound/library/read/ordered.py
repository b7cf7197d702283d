"""The first links that pass a filter, found quickly among half a million.

A filter may match most links or a handful, and PostgreSQL often cannot tell which. So they are
sought in up to three steps, each cheap where the one before gives up:

1. Walk the first links in order. That is enough if matches are common.
2. If the walk met a fair number, walk further.
3. Fetch every match through the filter's index, and sort them.

No index holds the scores of waiting links, since every decision rewrites them: a walk first picks the best
from their narrow table. Nor does any hold relevance, so a common word gives the most relevant of its recent
matches, and later pages give the rest.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from inbound.db.pool import Connection
from inbound.library.model import Status
from inbound.library.read.filters import Filter, Sort
from inbound.ranking.model import NEUTRAL

WALK_ROWS = 1000
FURTHER_ROWS = 10_000
MOST_SCORES = 4000  # to walk more of the waiting links takes as long as sorting them all
_SCORES_MARGIN = 4  # for other kinds, other links of a story, and chance
# With fewer matches than this, fetching them all costs less than walking further.
_COMMON_SHARE = 0.008
COMMON_MATCHES = 2000  # of a search. To fetch and sort more links takes too long for a page
_SCATTERED_COST = 3  # of a walk by score, whose links lie all over the table, against one by date
COMMON_WORDS = 30_000  # entries of the index of words, which take as long to read as the waiting links

_KEYS: dict[Sort, str] = {
    "best": "score",
    "score": "score",
    "date": "first_seen",
    "decided": "decided_at",
    "relevance": "coalesce(ts_rank(words, %(q)s::text::tsquery), 0)::float8",
}
_WAITING_KEYS: dict[Sort, str] = {"best": "position", "score": "value"}
# These filters leave few of the waiting links, or have an index that finds them sooner than a walk.
_NARROWING = ("publication", "author", "newsletter", "since", "until", "added_after", "blocked")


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
        return await _Search(connection, _within(wanted, wanted.statuses), sort, count, after).run()
    if not (others := [status for status in wanted.statuses if status != "awaiting"]):
        return await _with_waiting(connection, wanted, sort, count, [])
    # One snapshot, or a link whose status changes between the two reads would be in both, or in neither.
    async with connection.transaction():
        await connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        rows = await _Search(connection, _within(wanted, others), sort, count, after).run()
        return await _with_waiting(connection, wanted, sort, count, rows)


async def _with_waiting(
    connection: Connection, wanted: Filter, sort: Sort, count: int | None, rows: list[Row]
) -> list[Row]:
    key, waiting = _WAITING_KEYS[sort], _within(wanted, ["awaiting"])
    depth = _depth_of_scores(wanted, count)
    if rows and len(rows) == count and (depth or wanted.search.with_any_word > COMMON_WORDS):
        # Only those that could displace one of these need to be read. As a join, this would take seconds
        # while the planner's statistics are those of a list that was cleared.
        sql = f"""{waiting.sql} AND id = ANY(array(
            SELECT link_id FROM scores WHERE {key} >= %(least)s
            UNION ALL SELECT id FROM links WHERE status = 'awaiting' AND score >= %(least)s))"""
        waiting = replace(waiting, sql=sql, values=wanted.values | {"least": rows[-1].key})
        depth = None
    search = _Search(connection, waiting, sort, count, None)
    if not depth or len(found := await search.walk_scores(key, depth)) != count:
        found = await search.sort_all(f"coalesce({key}, score)", "links LEFT JOIN scores ON link_id = id")
    return sorted(rows + found, key=lambda row: (row.key, row.first_seen, -row.id), reverse=True)[:count]


def _depth_of_scores(wanted: Filter, count: int | None) -> int | None:
    """How many of the best scores should hold enough links that pass, if walking them is worth it."""
    if not count or "article" not in wanted.kinds or any(wanted.values[name] for name in _NARROWING):
        return None
    needed, share = _SCORES_MARGIN * (count + len(wanted.values.get("shown", ()))), wanted.search.share
    return max(WALK_ROWS, round(needed / share)) if needed <= share * MOST_SCORES else None


def _within(wanted: Filter, statuses: Sequence[Status]) -> Filter:
    # IS TRUE hides the index of words, where common ones have more entries than any status but the archive.
    hide = wanted.search.with_any_word > COMMON_WORDS and "archived" not in statuses
    return replace(wanted, statuses=statuses, sql=f"({wanted.sql}) IS TRUE" if hide else wanted.sql)


class _Search:
    """Each step gives up to `count` rows, with none missing between them."""

    def __init__(
        self, connection: Connection, wanted: Filter, sort: Sort, count: int | None, after: Row | None
    ) -> None:
        self._connection, self._wanted, self._sort, self._count = connection, wanted, sort, count
        self._key = _KEYS[sort]
        # Equal scores go by date, and then in the order of their mail.
        self._ties = ["id"] if sort in ("date", "decided") else ["first_seen", "-id"]
        self._values = wanted.values | {"statuses": wanted.statuses, "count": count}
        self._onward = "decided_at IS NOT NULL" if sort == "decided" else "true"
        if after:
            self._values |= after._asdict() | {"-id": -after.id}
            place = ", ".join([self._key, *self._ties])
            self._onward = f"({place}) < (%(key)s, {', '.join(f'%({tie})s' for tie in self._ties)})"

    async def run(self) -> list[Row]:
        count, values = self._count, self._values
        common = COMMON_MATCHES * (_SCATTERED_COST if self._key == "score" else 1)
        is_rare = (values["q"] or self._sort == "relevance") and self._wanted.search.matches <= common
        # The indexes of author and newsletter make even many matches cheap.
        if not count or is_rare or values["author"] or values["newsletter"]:
            return await self.sort_all(self._key)
        if self._sort == "relevance":
            recent = f"(SELECT * FROM links ORDER BY id DESC LIMIT {FURTHER_ROWS}) links"
            rows = await self.sort_all(self._key, recent)
        elif values["q"]:  # known to be common, and a walk stops once it has enough
            rows = await self._walk(FURTHER_ROWS)
        else:
            rows = await self._walk(max(WALK_ROWS, 2 * count))
            if _COMMON_SHARE * WALK_ROWS <= len(rows) < count:
                rows = await self._walk(FURTHER_ROWS)
        return rows if len(rows) == count else await self.sort_all(self._key)

    async def sort_all(self, key: str, tables: str = "links") -> list[Row]:
        return await self._first(
            f"""SELECT {key} AS key, first_seen, id, -id AS earliness, status FROM {tables}
                WHERE status = ANY(%(statuses)s) AND kind = ANY(%(kinds)s)
                  AND {self._onward} AND {self._wanted.sql}"""
        )

    async def walk_scores(self, key: str, rows: int) -> list[Row]:
        """Leaves out the last score of the walk, whose ties it may have cut.

        A link that is not scored yet goes by its own score. That is above neutral only if it has come back
        to the list, so a walk that stops there has few of them to look for.
        """
        waiting = "status = 'awaiting' AND kind = ANY(%(kinds)s)"
        # Fetches a link by its id, and only when the walk comes to it.
        passing = f"""LATERAL (SELECT first_seen, id, -id AS earliness, status FROM links
                               WHERE id = link_id AND ({waiting} AND {self._wanted.sql}) IS TRUE OFFSET 0)"""
        return await self._first(
            f"""WITH best AS (
                    SELECT link_id, {key} AS key FROM scores WHERE {key} > {NEUTRAL}
                    ORDER BY key DESC LIMIT {rows}
                ), scored AS (
                    SELECT key, link.* FROM (SELECT * FROM best ORDER BY key DESC) walk, {passing} link
                    WHERE key > (SELECT min(key) FROM best) {_order(["key", *self._ties])} LIMIT %(count)s
                ), unscored AS MATERIALIZED (
                    SELECT id AS link_id, score AS key FROM links
                    WHERE {waiting} AND score > {NEUTRAL} AND score >= (SELECT min(key) FROM scored)
                      AND (SELECT link_id FROM scores WHERE link_id = id) IS NULL)
                TABLE scored UNION ALL SELECT key, link.* FROM unscored, {passing} link"""
        )

    async def _walk(self, rows: int) -> list[Row]:
        """Each status and kind is one sorted run of an index, and PostgreSQL merges the runs as it reads."""
        order = _order([self._key, *self._ties])
        runs = " UNION ALL ".join(
            f"""(SELECT *, -id AS earliness FROM links
                 WHERE status = '{status}' AND kind = '{kind}' AND {self._onward} {order} LIMIT {rows})"""
            for status in self._wanted.statuses
            for kind in self._wanted.kinds
        )
        return await self._first(
            f"""SELECT {self._key} AS key, first_seen, id, earliness, status
                FROM (SELECT * FROM ({runs}) runs {order} LIMIT {rows}) links WHERE {self._wanted.sql}"""
        )

    async def _first(self, source: str) -> list[Row]:
        sql = f"""SELECT key, first_seen, id, status = 'awaiting' FROM ({source}) found
                  {_order(["key", *self._ties])} LIMIT %(count)s"""
        return list(map(Row._make, await self._wanted.fetch(self._connection, sql, **self._values)))


def _order(columns: list[str]) -> str:
    return "ORDER BY " + ", ".join(f"{column.replace('-id', 'earliness')} DESC" for column in columns)
