"""The one query behind the page, the API, the feeds and `inbound links`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from inbound.db.pool import Connection
from inbound.extract.model import Kind
from inbound.library import scoring
from inbound.library.model import Carrier, LinkAuthor, Status, StoredLink
from inbound.library.paging import PAGE_SIZE, Page, page_of, read_cursor, read_time
from inbound.library.search import as_tsquery

Sort = Literal["score", "date", "decided"]

MAX_CARRIERS = 10
# A filter that most links pass fills a page within this many; any other is left to its own index.
WALK_ROWS = 4000

_SORT_COLUMNS = {"score": "score", "date": "first_seen", "decided": "decided_at"}
_FILTERS = {
    "q": "words @@ %(q)s::tsquery",
    "publication": "publication_ids @> ARRAY[%(publication)s::bigint]",
    "author": "author_id = %(author)s",
}
_JOINS = {
    "author": "id IN (SELECT link_id FROM link_authors WHERE author_id = %(author)s)",
    "newsletter": "id IN (SELECT link_id FROM newsletter_links WHERE newsletter_id = %(newsletter)s)",
}
_READ = f"""
    SELECT links.id, url, site, title, summary, kind, status, score, first_seen, last_seen, decided_at,
        (SELECT json_build_array(id, coalesce(byline, name), handle, domain)
         FROM authors WHERE id = author_id),
        array(SELECT json_build_array(mail.id, subject, publication_id,
                  (SELECT coalesce(name, address) FROM publications WHERE id = publication_id))
              FROM (SELECT newsletter_id FROM newsletter_links WHERE link_id = links.id
                    ORDER BY newsletter_id DESC LIMIT {MAX_CARRIERS}) latest
              JOIN newsletters mail ON mail.id = newsletter_id ORDER BY received_at DESC, mail.id DESC),
        {scoring.FACTORS}
    FROM unnest(%s::bigint[]) WITH ORDINALITY wanted (id, place) JOIN links USING (id) ORDER BY place"""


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


async def find_links(
    connection: Connection, query: LinkQuery, limit: int = PAGE_SIZE, after: str | None = None
) -> Page[StoredLink]:
    found = await find_link_ids(connection, query, limit, after)
    return Page(await links_by_id(connection, found.items), found.next)


async def get_link(connection: Connection, link_id: int) -> StoredLink | None:
    return next(iter(await links_by_id(connection, [link_id])), None)


async def links_by_id(connection: Connection, ids: Sequence[int]) -> list[StoredLink]:
    cursor = await connection.execute(_READ, [list(ids)], prepare=False)
    return [_link(row) for row in await cursor.fetchall()]


async def find_link_ids(
    connection: Connection, query: LinkQuery, limit: int, after: str | None = None
) -> Page[int]:
    key = _SORT_COLUMNS[query.sort]
    values: dict[str, object] = {
        "q": as_tsquery(query.q) if query.q and query.q.strip() else None,
        "publication": query.publication,
        "author": query.author,
        "newsletter": query.newsletter,
    }
    filters = [sql for name, sql in _FILTERS.items() if values[name] is not None]
    joins = [sql for name, sql in _JOINS.items() if values[name] is not None]
    statuses = [status for status in get_args(Status) if query.status in (status, "all")]
    kinds = [kind for kind in get_args(Kind) if query.kind in (kind, "all")]
    values |= {"statuses": statuses, "kinds": kinds, "limit": limit + 1}
    onward = f"{key} IS NOT NULL"
    if after:
        read_key: Any = float if query.sort == "score" else read_time
        values["key"], values["id"] = read_cursor(after, query.sort, read_key)
        onward = f"({key}, id) < (%(key)s, %(id)s)"

    async def first(source: str) -> list[tuple[Any, ...]]:
        # Unprepared, because the best plan depends on the values.
        sql = f"SELECT {key}, id FROM {source} ORDER BY {key} DESC, id DESC LIMIT %(limit)s"
        return await (await connection.execute(sql, values, prepare=False)).fetchall()

    rows = []
    if query.newsletter is None:
        # Each status and kind is one sorted run of an index, and PostgreSQL merges the runs as it reads.
        top = f"ORDER BY {key} DESC, id DESC LIMIT {WALK_ROWS if filters else limit + 1}"
        runs = " UNION ALL ".join(
            f"""(SELECT {key}, id, {" AND ".join(filters) or "true"} AS wanted FROM links
                 WHERE status = '{status}' AND kind = '{kind}' AND {onward} {top})"""
            for status in statuses
            for kind in kinds
        )
        rows = await first(f"(SELECT * FROM ({runs}) runs {top}) walked WHERE wanted")
    if (filters or joins) and len(rows) <= limit:
        conditions = " AND ".join(
            ["status = ANY(%(statuses)s) AND kind = ANY(%(kinds)s)", onward, *filters, *joins]
        )
        # OFFSET 0 hides the order from the planner, which would otherwise walk on in hope.
        rows = await first(f"(SELECT {key}, id FROM links WHERE {conditions} OFFSET 0) matches")
    page = page_of(rows, limit, query.sort, lambda row: (row[0], row[1]))
    return Page([link_id for _, link_id in page.items], page.next)


def _link(row: tuple[Any, ...]) -> StoredLink:
    *columns, author, carriers, factors = row
    fields: list[Any] = [
        *columns,
        author and LinkAuthor(*author),
        [Carrier(*carrier) for carrier in carriers],
        scoring.explain(scoring.Factors(*factors)),
    ]
    return StoredLink(*fields)
