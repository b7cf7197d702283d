"""The one query behind the page, the API, the feeds and `inbound links`: which links, in what order.

A filter may match most links or a handful, and PostgreSQL often cannot tell which. So a page is
sought in up to three steps, each cheap where the one before gives up:

1. Walk the first links in order. That fills the page if matches are common.
2. If the walk met a few, intersect the filter's index with a band at the head of the order.
3. Fetch every match through the filter's index, and sort them.
"""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from inbound.db.pool import Connection
from inbound.extract.model import Kind
from inbound.library.model import Status
from inbound.library.paging import Page, page_of, read_cursor, read_time
from inbound.library.read.search import as_tsquery

Sort = Literal["score", "date", "decided"]

WALK_ROWS = 2000
_ENOUGH_FOR_A_BAND = 3

_SORT_COLUMNS = {"score": "score", "date": "first_seen", "decided": "decided_at"}
_FILTERS = {
    "q": "words @@ %(q)s::tsquery",
    "publication": "publication_ids @> ARRAY[%(publication)s::bigint]",
    "author": "author_id = %(author)s",
    "newsletter": "id IN (SELECT link_id FROM newsletter_links WHERE newsletter_id = %(newsletter)s)",
}


@dataclass(frozen=True, slots=True)
class LinkQuery:
    """By default, the reading list."""

    status: Status | Literal["all"] = "awaiting"
    kind: Kind | Literal["all"] = "article"
    q: str | None = None
    publication: int | None = None
    author: int | None = None
    newsletter: int | None = None
    sort: Sort = "score"


async def find_link_ids(
    connection: Connection, query: LinkQuery, limit: int, after: str | None = None
) -> Page[int]:
    search = _Search(connection, query, limit + 1, after)
    if query.author is not None or query.newsletter is not None:
        rows = await search.gather()  # their indexes make even many matches cheap
    else:
        rows = await search.walk()
        if search.filters and _ENOUGH_FOR_A_BAND <= len(rows) <= limit:
            rows = await search.gather(band=2 * WALK_ROWS * limit // len(rows))
        if search.filters and len(rows) <= limit:
            rows = await search.gather()
    page = page_of(rows, limit, query.sort, lambda row: (row[0], row[1]))
    return Page([link_id for _, link_id in page.items], page.next)


class _Search:
    """Each step gives the sort key and id of up to `count` links, with none missing between them."""

    def __init__(self, connection: Connection, query: LinkQuery, count: int, after: str | None) -> None:
        self._connection, self._count = connection, count
        self._key = key = _SORT_COLUMNS[query.sort]
        self._order = f"ORDER BY {key} DESC, id DESC"
        self._values: dict[str, Any] = {
            "statuses": [status for status in get_args(Status) if query.status in (status, "all")],
            "kinds": [kind for kind in get_args(Kind) if query.kind in (kind, "all")],
            "q": as_tsquery(query.q),
            "publication": query.publication,
            "author": query.author,
            "newsletter": query.newsletter,
        }
        self.filters = [sql for name, sql in _FILTERS.items() if self._values[name] is not None]
        self._onward = f"{key} IS NOT NULL"
        if after:
            read_key: Any = float if query.sort == "score" else read_time
            self._values["key"], self._values["id"] = read_cursor(after, query.sort, read_key)
            self._onward = f"({key}, id) < (%(key)s, %(id)s)"

    async def walk(self) -> list[tuple[Any, ...]]:
        head = self._head(WALK_ROWS if self.filters else self._count, " AND ".join(self.filters) or "true")
        return await self._first(f"({head}) walked WHERE wanted")

    async def gather(self, band: int | None = None) -> list[tuple[Any, ...]]:
        conditions = ["status = ANY(%(statuses)s)", "kind = ANY(%(kinds)s)", self._onward, *self.filters]
        conditions.append("NOT (muted AND status = 'awaiting')")
        if band:
            edge = f"SELECT {self._key}, id FROM ({self._head(band, 'true')}) head OFFSET {band - 1}"
            conditions.append(f"({self._key}, id) >= ({edge})")
        # OFFSET 0 hides the order from the planner, which would otherwise walk on in hope.
        return await self._first(
            f"(SELECT {self._key}, id FROM links WHERE {' AND '.join(conditions)} OFFSET 0) found"
        )

    def _head(self, rows: int, wanted: str) -> str:
        """Each status and kind is one sorted run of an index, and PostgreSQL merges the runs as it reads."""
        runs = " UNION ALL ".join(
            f"""(SELECT {self._key}, id, {wanted} AS wanted FROM links
                 WHERE status = '{status}' AND kind = '{kind}' AND {self._onward}
                   AND NOT (muted AND status = 'awaiting')
                 {self._order} LIMIT {rows})"""
            for status in self._values["statuses"]
            for kind in self._values["kinds"]
        )
        return f"SELECT * FROM ({runs}) runs {self._order} LIMIT {rows}"

    async def _first(self, source: str) -> list[tuple[Any, ...]]:
        # Unprepared, because the best plan depends on the values.
        sql = f"SELECT {self._key}, id FROM {source} {self._order} LIMIT {self._count}"
        return await (await self._connection.execute(sql, self._values, prepare=False)).fetchall()
