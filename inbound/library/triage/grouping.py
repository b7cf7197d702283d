"""Finding the links that have yet to be compared with others, and the others to compare them with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, get_args

from inbound.db.pool import Connection
from inbound.library.model import Status
from inbound.ranking.grouping.headlines import Headline
from inbound.ranking.grouping.likeness import ARTICLE_WINDOW

NEW_AT_ONCE = 1500
MAX_KNOWN = 7000  # each takes 4 kB, beside the model. The nearest in time count.

_HEADLINE = "id, coalesce(story_id, id), title, summary, url, site, publication_ids, first_seen"
_CAN_JOIN = "kind = 'article' AND title IS NOT NULL AND NOT muted"


@dataclass(frozen=True, slots=True)
class Chunk:
    link_ids: list[int]
    new: list[Headline]  # those of them that may join a story
    known: list[Headline]


async def any_ungrouped(connection: Connection) -> bool:
    return bool((await connection.execute("SELECT FROM link_features WHERE NOT grouped LIMIT 1")).rowcount)


async def next_chunk(connection: Connection) -> Chunk:
    cursor = await connection.execute(
        f"""SELECT story_id IS NULL AND {_CAN_JOIN}, {_HEADLINE} FROM link_features JOIN links ON id = link_id
            WHERE NOT grouped ORDER BY first_seen, id LIMIT {NEW_AT_ONCE}""",
        prepare=False,
    )
    rows = await cursor.fetchall()
    link_ids, new = [row[1] for row in rows], [_headline(row[1:]) for row in rows if row[0]]
    if not new:
        return Chunk(link_ids, [], [])
    await cursor.execute(
        f"""SELECT {_HEADLINE} FROM links
            WHERE status = ANY(%(statuses)s) AND {_CAN_JOIN}
              AND first_seen BETWEEN %(first)s - %(window)s AND %(last)s + %(window)s
              AND (story_id IS NOT NULL OR id NOT IN (SELECT link_id FROM link_features WHERE NOT grouped))
            ORDER BY greatest(%(first)s - first_seen, first_seen - %(last)s), id DESC LIMIT {MAX_KNOWN}""",
        {
            "statuses": [*get_args(Status)],
            "first": new[0].seen,
            "last": new[-1].seen,
            "window": ARTICLE_WINDOW,
        },
        prepare=False,
    )
    return Chunk(link_ids, new, [_headline(row) for row in await cursor.fetchall()])


async def mark_grouped(connection: Connection, link_ids: Sequence[int]) -> None:
    await connection.execute(
        "UPDATE link_features SET grouped = true WHERE link_id = ANY(%b::bigint[])",
        [list(link_ids)],
        prepare=False,
    )


def _headline(row: Sequence[Any]) -> Headline:
    link_id, story_id, title, summary, url, site, publication_ids, seen = row
    return Headline(link_id, story_id, title, summary, url, site, _shared_set(*publication_ids), seen)


@lru_cache(1024)  # a set is larger than a title, and most links have the same few
def _shared_set(*publication_ids: int) -> frozenset[int]:
    return frozenset(publication_ids)
