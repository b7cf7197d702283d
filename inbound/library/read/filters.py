"""Which links a list holds."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Literal, get_args

from inbound.db.pool import Connection
from inbound.extract.model import Kind
from inbound.library.model import Status
from inbound.library.read.matching import MATCHES, LinkSearch

Sort = Literal["best", "score", "date", "decided", "relevance"]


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
    "q": MATCHES,
    "publication": "publication_ids @> ARRAY[%(publication)s::bigint]",
    "author": "author_id = %(author)s",
    "newsletter": "id IN (SELECT link_id FROM newsletter_links WHERE newsletter_id = %(newsletter)s)",
    "since": "first_seen >= %(since)s",
    "until": "first_seen < %(until)s",
    "added_after": "added_at > %(added_after)s",
    "up_to": "id <= %(up_to)s",
    "min_score": """CASE WHEN status <> 'awaiting' THEN score >= %(min_score)s
                         ELSE id IN (SELECT link_id FROM scores WHERE value >= %(min_score)s)
                           OR score >= %(min_score)s AND NOT EXISTS (SELECT FROM scores WHERE link_id = id)
                    END""",
}
# Of a story's links, the first in this order stands for it. One that came after the decision never does.
# Then comes trust, which is the top bits of source_rank, and then a direct address.
PRECEDENCE = """coalesce(added_at > decided_at, false), source_rank >> 4 DESC, site IS NULL, inherited,
                source_rank DESC, id"""
_IS_BLOCKED = "(id IN (SELECT link_id FROM blocked_links) AND status = 'awaiting')"


@dataclass(frozen=True, slots=True)
class Filter:
    """A query as SQL over `links`, but for the status and kind, which indexes are read by."""

    sql: str
    values: dict[str, Any]
    statuses: Sequence[Status]
    kinds: list[Kind]
    search: LinkSearch

    async def fetch(self, connection: Connection, sql: str, **values: object) -> list[Any]:
        # Never prepared: a plan that suits one author or publication may read the whole table for the next.
        return await (await connection.execute(sql, self.values | values, prepare=False)).fetchall()


def filter_of(query: LinkQuery, search: LinkSearch) -> Filter:
    statuses = [status for status in get_args(Status) if query.status in (status, "all")]
    kinds = [kind for kind in get_args(Kind) if query.kind in (kind, "all")]
    values = asdict(query) | search.values | {"statuses": statuses, "kinds": kinds}
    narrowing = [sql for name, sql in _CONDITIONS.items() if values[name] is not None]
    conditions = ["NOT (muted AND status = 'awaiting')", *narrowing]
    if query.status == "awaiting" or query.blocked:
        conditions.append(_IS_BLOCKED if query.blocked else f"NOT {_IS_BLOCKED}")
    sql = " AND ".join(conditions)
    if query.group:
        sql += f""" AND (story_id IS NULL OR id = (
            SELECT id FROM links other WHERE other.story_id = links.story_id AND kind = ANY(%(kinds)s)
              AND {sql} ORDER BY {PRECEDENCE} LIMIT 1))"""
    return Filter(sql, values, statuses, kinds, search)
