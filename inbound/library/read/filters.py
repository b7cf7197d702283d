"""Which links a list holds."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal, get_args

from inbound.db.pool import Connection
from inbound.extract.model import Kind
from inbound.library.model import Status
from inbound.library.read.search import Search, as_tsquery, spaced_terms
from inbound.library.texts.search import matching_issue_ids

Sort = Literal["best", "score", "date", "decided", "relevance"]

COMMON_MATCHES = 4000  # to fetch and sort more links takes too long for a page
_SAMPLE_ROWS = 3000


@dataclass(frozen=True, slots=True)
class LinkQuery:
    """By default, the reading list."""

    status: Status | Literal["all"] = "awaiting"
    kind: Kind | Literal["all"] = "article"
    q: str | None = None
    publication: int | None = None
    author: int | None = None
    newsletter: int | None = None
    sort: Sort = "best"
    group: Literal["story"] | None = None
    since: datetime | None = None
    until: datetime | None = None
    added_after: datetime | None = None
    up_to: int | None = None
    min_score: float | None = None
    blocked: bool = False


_CONDITIONS = {
    # An older version stored words without the positions that a phrase needs.
    "q": """(words @@ %(unordered)s::text::tsquery
               AND (%(unordered)s = %(q)s OR words @@ %(q)s::text::tsquery OR words = strip(words))
             OR text_in = ANY(%(issues)b::bigint[]) OR publication_ids && %(named)s::bigint[])""",
    "publication": "publication_ids @> ARRAY[%(publication)s::bigint]",
    "author": "author_id = %(author)s",
    "newsletter": "id IN (SELECT link_id FROM newsletter_links WHERE newsletter_id = %(newsletter)s)",
    "since": "first_seen >= %(since)s",
    "until": "first_seen < %(until)s",
    "added_after": "added_at > %(added_after)s",
    "up_to": "id <= %(up_to)s",
    "min_score": """CASE WHEN status = 'awaiting' AND id IN (SELECT link_id FROM scores)
                         THEN id IN (SELECT link_id FROM scores WHERE value >= %(min_score)s)
                         ELSE score >= %(min_score)s END""",
}
# Of a story's links, the first in this order stands for it. One that came after the decision never does.
# Then comes trust, which is the top bits of source_rank, and then a direct address.
PRECEDENCE = """coalesce(added_at > decided_at, false), source_rank >> 4 DESC, site IS NULL, inherited,
                source_rank DESC, id"""
_IS_BLOCKED = "(status = 'awaiting' AND id IN (SELECT link_id FROM blocked_links))"


@dataclass(frozen=True, slots=True)
class Filter:
    """A query as SQL over `links`, but for the status and kind, which indexes are read by."""

    sql: str
    values: dict[str, Any]
    statuses: Sequence[Status]
    kinds: list[Kind]
    is_common_search: bool


async def filter_of(connection: Connection, query: LinkQuery) -> Filter:
    statuses = [status for status in get_args(Status) if query.status in (status, "all")]
    kinds = [kind for kind in get_args(Kind) if query.kind in (kind, "all")]
    values = {field.name: getattr(query, field.name) for field in fields(query)}
    values |= {"q": as_tsquery(query.q), "statuses": statuses, "kinds": kinds}
    is_common_search = False
    if query.q and values["q"] is not None:
        values |= await _search_values(connection, query.q)
        values["issues"] = await _issues_with_an_entry(connection, query.q) or None
        is_common_search = await _matches_many(connection, values)
    narrowing = [sql for name, sql in _CONDITIONS.items() if values[name] is not None]
    conditions = ["NOT (muted AND status = 'awaiting')", *narrowing]
    if query.status == "awaiting" or query.blocked:
        conditions.append(_IS_BLOCKED if query.blocked else f"NOT {_IS_BLOCKED}")
    sql = " AND ".join(conditions)
    if query.group:
        sql += f""" AND (story_id IS NULL OR id = (
            SELECT id FROM links other WHERE other.story_id = links.story_id AND kind = ANY(%(kinds)s)
              AND {sql} ORDER BY {PRECEDENCE} LIMIT 1))"""
    return Filter(sql, values, statuses, kinds, is_common_search)


async def is_common(connection: Connection, text: str) -> bool:
    """Whether a search finds many links even without the text of issues, which is slow to look through."""
    return await _matches_many(connection, await _search_values(connection, text))


async def _search_values(connection: Connection, text: str) -> dict[str, Any]:
    # A null drops its test from the plan, where an empty array would be tried on every link.
    return {
        "q": as_tsquery(text),
        "unordered": Search.parse(text).tsquery(between="&"),
        "named": await _publications_named(connection, text) or None,
        "issues": None,
    }


async def _matches_many(connection: Connection, values: dict[str, Any]) -> bool:
    """Whether a search does so in the whole library, judged by its newest links."""
    cursor = await connection.execute(
        f"""SELECT count(*) * coalesce(max(id), 0)::float8 / {_SAMPLE_ROWS}
            FROM (SELECT * FROM links ORDER BY id DESC LIMIT {_SAMPLE_ROWS}) links
            WHERE {_CONDITIONS["q"]}""",
        values,
        prepare=False,
    )
    [(matches,)] = await cursor.fetchall()
    return float(matches) > COMMON_MATCHES


async def _issues_with_an_entry(connection: Connection, text: str) -> list[int]:
    issue_ids = await matching_issue_ids(connection, text)
    cursor = await connection.execute(
        "SELECT text_in FROM links WHERE text_in = ANY(%b::bigint[])", [issue_ids], prepare=False
    )
    return [issue_id for (issue_id,) in await cursor.fetchall()]


async def _publications_named(connection: Connection, text: str) -> list[int]:
    """By the whole name, or "ruby" would find every link of Ruby Weekly."""
    cursor, wanted = await connection.execute("SELECT id, name FROM publications"), spaced_terms(text)
    return [number for number, name in await cursor.fetchall() if spaced_terms(name) == wanted != "  "]
