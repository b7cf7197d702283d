"""The one listing behind the page, the API, the feeds and `inbound links`: which links, in what order."""

from dataclasses import dataclass, replace
from typing import Any, get_args

from inbound.db.pool import Connection
from inbound.library.model import Status
from inbound.library.paging import Page, read_cursor, read_time, write_cursor
from inbound.library.read.filters import Filter, Sort, filter_of, is_common
from inbound.library.read.filters import LinkQuery as LinkQuery
from inbound.library.read.ordered import Row, first_rows
from inbound.library.read.shown_pages import remember_page, shown_ids

COUNT_CAP = 1000

_RANKED = ("best", "score")
_MATCHES = "FROM links WHERE status = ANY(%(statuses)s) AND kind = ANY(%(kinds)s) AND {}"


@dataclass(frozen=True, slots=True)
class Count:
    count: int
    up_to: int  # as a filter, this leaves out the links that arrive after the count


async def first_link_ids(connection: Connection, query: LinkQuery, limit: int | None) -> list[int]:
    return [
        row.id for row in await first_rows(connection, await filter_of(connection, query), query.sort, limit)
    ]


async def find_link_ids(
    connection: Connection, query: LinkQuery, limit: int, after: str | None = None
) -> Page[int]:
    wanted = await filter_of(connection, query)
    token, position = _read_cursor(after, query.sort) if after else (None, None)
    if token:
        wanted = _without(wanted, await shown_ids(connection, token), by_story=bool(query.group))
    rows = await first_rows(connection, wanted, query.sort, limit + 1, position)
    shown = rows[:limit]
    if len(rows) <= limit:
        return Page([row.id for row in shown], None)

    # Scores move waiting links and new mail moves relevance, so those go by id. Others need a position.
    moving = []
    for row in shown:
        if query.sort == "relevance" or (row.is_waiting and query.sort in _RANKED):
            moving.append(row.id)
        else:
            position = row
    if moving:
        token = await remember_page(connection, token, moving)
    return Page([row.id for row in shown], _write_cursor(query.sort, token, position))


async def count_links(connection: Connection, query: LinkQuery) -> Count:
    wanted = await filter_of(connection, query)
    sql = f"SELECT count(*), (SELECT coalesce(max(id), 0) FROM links) {_MATCHES.format(wanted.sql)}"
    [counted] = await (await connection.execute(sql, wanted.values, prepare=False)).fetchall()
    return Count(*counted)


async def count_by_status(connection: Connection, query: LinkQuery) -> dict[Status, int]:
    """For the tabs. Only the waiting are counted past COUNT_CAP, and a search that finds more not at all."""
    if query.q and await is_common(connection, query.q):
        return {}
    wanted = await filter_of(connection, replace(query, status="awaiting"))
    # With its columns hidden, the planner cannot choose to read through half a million entries of an index.
    hide = " || ''" if query.q or query.publication else ""
    first = f"SELECT status FROM links WHERE kind{hide} = ANY(%(kinds)s) AND {wanted.sql}"
    if query.q:
        found = f"{first} LIMIT {COUNT_CAP}"
    else:  # Only the archive is so large that counting it must stop early.
        found = f"""SELECT status {_MATCHES.format(wanted.sql)}
                    UNION ALL ({first} AND status{hide} = 'archived' LIMIT {COUNT_CAP})"""
    # To GROUP BY, PostgreSQL would sort them all first.
    each = ", ".join(f"count(*) FILTER (WHERE status = '{status}')" for status in get_args(Status))
    cursor = await connection.execute(
        f"SELECT {each} FROM ({found}) found",
        wanted.values | {"statuses": [status for status in get_args(Status) if status != "archived"]},
        prepare=False,
    )
    counts = dict(zip(get_args(Status), (await cursor.fetchall())[0], strict=True))
    if query.q and sum(counts.values()) == COUNT_CAP:
        return {}
    return {status: n if status == "awaiting" else min(n, COUNT_CAP) for status, n in counts.items()}


def _without(wanted: Filter, ids: list[int], by_story: bool) -> Filter:
    sql = f"{wanted.sql} AND id <> ALL(%(shown)b::bigint[])"
    if by_story:
        # By the stories that they tell now, since links are joined and split between two pages.
        sql += """ AND (story_id IS NULL OR story_id NOT IN (
            SELECT story_id FROM links WHERE id = ANY(%(shown)b::bigint[]) AND story_id IS NOT NULL))"""
    return replace(wanted, sql=sql, values=wanted.values | {"shown": ids})


def _write_cursor(sort: Sort, token: str | None, position: Row | None) -> str:
    place = f"{position.key}|{position.first_seen}" if position else ""
    return write_cursor(sort, f"{token or ''}|{place}", position.id if position else 0)


def _read_cursor(cursor: str, sort: Sort) -> tuple[str | None, Row | None]:
    def read(text: str) -> tuple[str | None, Any]:
        token, place = text.split("|", 1)
        if not place:
            return bytes.fromhex(token).hex(), None
        key, first_seen = place.split("|")
        return bytes.fromhex(token).hex(), (
            read_time(key) if sort in ("date", "decided") else float(key),
            read_time(first_seen),
        )

    (token, place), link_id = read_cursor(cursor, sort, read)
    return token or None, place and Row(place[0], place[1], link_id, False)
