"""Finding the links that have yet to be compared with others, and the others to compare them with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, get_args

from inbound.db.pool import Connection
from inbound.library.model import Status
from inbound.ranking.grouping.headlines import Headline
from inbound.ranking.grouping.likeness import ARTICLE_WINDOW

# A link takes 4 kB, beside the model. So only the nearest in time are all read; of the others, those
# that share the most rare words with a new link.
NEW_AT_ONCE, NEAREST_LINKS, FURTHER_FOR_EACH = 1000, 4500, 3
RARE_WORD_LINKS = 100

_HEADLINE = "id, coalesce(story_id, id), title, summary, url, site, publication_ids, first_seen"
_CAN_JOIN = "kind = 'article' AND title IS NOT NULL AND NOT muted"
# From the new link that is nearest in time, since those of an archive may be years apart.
_BEFORE = "width_bucket(first_seen, %(seen)s::timestamptz[])"
_DISTANCE = f"least(first_seen - (%(seen)s)[{_BEFORE}], (%(seen)s)[{_BEFORE} + 1] - first_seen)"
_IN_WINDOW = f"""status = ANY(%(statuses)s) AND {_CAN_JOIN}
    AND first_seen BETWEEN %(first)s - %(window)s AND %(last)s + %(window)s AND {_DISTANCE} <= %(window)s
    AND (story_id IS NOT NULL OR NOT EXISTS (SELECT FROM link_features WHERE link_id = id AND NOT grouped))"""
_NEAREST_FIRST = f"SELECT {_HEADLINE} FROM links WHERE {_IN_WINDOW} ORDER BY {_DISTANCE}, id DESC"
_WORDS = "SELECT DISTINCT unnest(tsvector_to_array(words)) FROM links WHERE id = ANY(%(new)s::bigint[])"
# One grouping and no join: the planner expects few rare words, and would count them anew for each new link.
_FURTHER = f"""
    WITH compared AS (
        SELECT true AS is_new, id, first_seen, words FROM links WHERE id = ANY(%(new)s::bigint[]) UNION ALL
        SELECT false, id, first_seen, words FROM links WHERE {_IN_WINDOW} AND id <> ALL(%(known)s::bigint[])),
    rare AS (SELECT array_agg(id) FILTER (WHERE is_new) AS new_ids,
                    array_agg(first_seen) FILTER (WHERE is_new) AS new_dates,
                    array_agg(id) FILTER (WHERE NOT is_new) AS ids,
                    array_agg(first_seen) FILTER (WHERE NOT is_new) AS dates
             FROM compared, unnest(tsvector_to_array(words)) word WHERE word = ANY(%(words)s::text[])
             GROUP BY word HAVING count(*) FILTER (WHERE NOT is_new) <= {RARE_WORD_LINKS}),
    alike AS (SELECT other, row_number() OVER (
                  PARTITION BY id ORDER BY sum(1 / sqrt(cardinality(ids))) DESC, other) AS place
              FROM rare, unnest(new_ids, new_dates) new (id, seen), unnest(ids, dates) old (other, other_seen)
              WHERE other_seen BETWEEN seen - %(window)s AND seen + %(window)s GROUP BY id, other),
    best AS (SELECT id, story_id FROM links
             WHERE id = ANY(array(SELECT other FROM alike WHERE place <= {FURTHER_FOR_EACH})))
    SELECT {_HEADLINE} FROM links
    WHERE (id = ANY(array(SELECT id FROM best)) OR story_id = ANY(array(SELECT story_id FROM best)))
      AND {_CAN_JOIN} AND id <> ALL(%(known)s::bigint[]) ORDER BY id"""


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
    values = {
        "statuses": [*get_args(Status)],
        "seen": [link.seen for link in new],
        "new": [link.id for link in new],
        "first": new[0].seen,
        "last": new[-1].seen,
        "window": ARTICLE_WINDOW,
    }
    await cursor.execute(f"{_NEAREST_FIRST} LIMIT {NEAREST_LINKS}", values, prepare=False)
    known = [_headline(row) for row in await cursor.fetchall()]
    if len(known) == NEAREST_LINKS:
        await cursor.execute(_WORDS, values, prepare=False)
        values |= {"words": [word async for (word,) in cursor], "known": [link.id for link in known]}
        await cursor.execute(_FURTHER, values, prepare=False)
        known += map(_headline, await cursor.fetchall())
    return Chunk(link_ids, new, known)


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
