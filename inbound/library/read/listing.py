"""The one listing behind the page, the API, the feeds and `inbound links`: which links, in what order."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, get_args

from inbound.db.pool import Connection
from inbound.library.model import Status
from inbound.library.paging import Page, read_cursor, read_time, write_cursor
from inbound.library.read.filters import Filter, Sort, filter_of
from inbound.library.read.filters import LinkQuery as LinkQuery
from inbound.library.read.matching import LinkSearch, look_up
from inbound.library.read.ordered import Row, first_rows
from inbound.library.read.shown_pages import remember_page, shown_ids

COUNT_CAP = 1000

_RANKED = ("best", "score")
_MATCHES = "FROM links WHERE status = ANY(%(statuses)s) AND kind = ANY(%(kinds)s) AND {}"


@dataclass(frozen=True, slots=True)
class Count:
    count: int
    up_to: int  # as a filter, this leaves out the links that arrive after the count


@dataclass(frozen=True, slots=True)
class Tabs:
    counts: dict[Status, int]  # empty for a search that finds too many
    new: int = 0  # of the waiting; not counted for a search


async def first_link_ids(connection: Connection, query: LinkQuery, limit: int | None) -> list[int]:
    wanted = filter_of(query, await look_up(connection, query.q))
    return [row.id for row in await first_rows(connection, wanted, query.sort, limit)]


async def find_link_ids(
    connection: Connection, query: LinkQuery, search: LinkSearch, limit: int, after: str | None
) -> Page[int]:
    wanted = filter_of(query, search)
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
    wanted = filter_of(replace(query, group=None), await look_up(connection, query.q))
    sql = f"SELECT {_entries(query)}, (SELECT coalesce(max(id), 0) FROM links) {_MATCHES.format(wanted.sql)}"
    [counted] = await wanted.fetch(connection, sql)
    return Count(*counted)


async def count_tabs(
    connection: Connection, query: LinkQuery, search: LinkSearch, new_since: datetime | None = None
) -> Tabs:
    """Only the waiting are counted past COUNT_CAP, and a search that finds more not at all."""
    if search.matches > 2 * COUNT_CAP:
        return Tabs({})
    wanted = filter_of(replace(query, status="awaiting"), search)
    # Hiding the kind keeps the planner from fetching the archive by date to look for a large publication.
    kind = "kind || ''" if query.publication else "kind"
    sql = f"""SELECT status, count(*), 0 FROM (
                  SELECT status FROM links WHERE {kind} = ANY(%(kinds)s) AND {wanted.sql}
                  {"" if query.q else "AND status = 'archived'"} LIMIT {COUNT_CAP}) found GROUP BY status"""
    if not query.q:  # Only the archive is so large that counting it must stop early.
        every = filter_of(replace(query, status="awaiting", group=None), search)
        sql += f""" UNION ALL
            SELECT status, {_entries(query)}, {_entries(query, "added_at > %(new_since)s")}
            {_MATCHES.format(every.sql)} GROUP BY status"""
    statuses = [status for status in get_args(Status) if status != "archived"]
    rows = await wanted.fetch(connection, sql, statuses=statuses, new_since=new_since)
    if query.q and sum(count for _, count, _ in rows) == COUNT_CAP:
        return Tabs({})
    counts = {status: count if status == "awaiting" else min(count, COUNT_CAP) for status, count, _ in rows}
    new = sum(new for status, _, new in rows if status == "awaiting")
    return Tabs(dict.fromkeys(get_args(Status), 0) | counts, new)


def _entries(query: LinkQuery, condition: str = "true") -> str:
    """The links of a story have one status, so counting it needs no choice of the link that stands for it."""
    if not query.group:
        return f"count(*) FILTER (WHERE {condition})"
    return f"""count(*) FILTER (WHERE story_id IS NULL AND {condition})
               + count(DISTINCT story_id) FILTER (WHERE story_id IS NOT NULL AND {condition})"""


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
