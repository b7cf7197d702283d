"""The one writer of scores: ranks the waiting links afresh from the current decisions and interests."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from inbound.db.pool import Connection, Pool
from inbound.jobs.kinds import FEATURES
from inbound.jobs.later import enqueue_once
from inbound.library.triage.features import FACTS_HASH, JUDGED, SAMPLE, WAITING
from inbound.library.triage.interests import find_blocked
from inbound.ranking.model import Example, Features, Interest, Score
from inbound.ranking.words import pack_words

_VECTOR = "CASE WHEN model = %(model)s THEN vector END"
_COLUMNS = "link_id, value, position, points, named_words, similar_id, more_id, less_id"
_TYPES = ("int8", "float8", "float8", "int2[]", "int8[]", "int8", "int8", "int8")


async def rescore(pool: Pool, model: str, now: datetime) -> None:
    from inbound.ranking.order import rank  # spares every other command the import of numpy

    async with pool.connection() as connection:
        await find_blocked(connection)
        waiting = [link for link, *_ in await _read(connection, WAITING, model)]
        # A story counts once, by the link that the reader chose.
        examples: dict[int, Example] = {}
        for link, story_id, status in await _read(
            connection, JUDGED, model, "decided_at DESC, inherited, id"
        ):
            examples.setdefault(story_id, Example(link, status))
        sample = [link for link, *_ in await _read(connection, SAMPLE, model)]
        interests = await _interests(connection, model)
    scores = await asyncio.to_thread(rank, waiting, list(examples.values()), interests, sample, now)
    async with pool.connection() as connection:
        await _write(connection, scores)


async def _read(
    connection: Connection, ids: str, model: str, order: str = "id"
) -> list[tuple[Features, int, Any]]:
    """Each link's features, story and status."""
    cursor = await connection.execute(
        f"""SELECT id, kind, first_seen, hashed_words, {_VECTOR}, site, person_id, publication_ids,
                   coalesce(story_id, id), status, facts_hash = {FACTS_HASH}
            FROM links LEFT JOIN link_features ON link_id = id
            WHERE id = ANY(array({ids})) ORDER BY {order}""",
        {"model": model},
        prepare=False,
        binary=True,
    )
    rows = await cursor.fetchall()
    if not all(row[-1] or row[-2] in ("archived", "saved") for row in rows):
        await enqueue_once(connection, FEATURES)
    publications: dict[int, list[int]] = defaultdict(list)
    for *_, own, story_id, _, _ in rows:
        publications[story_id] += [one for one in own if one not in publications[story_id]]
    return [
        (Features._make((*row[:7], publications[row[8]])), row[8], row[9])
        for row in rows
        if row[3] is not None
    ]


async def _interests(connection: Connection, model: str) -> list[Interest]:
    cursor = await connection.execute(
        f"SELECT id, list = 'more', phrase, {_VECTOR} FROM interests WHERE list <> 'blocked' ORDER BY id",
        {"model": model},
    )
    rows = await cursor.fetchall()
    return [Interest(number, wanted, pack_words(phrase), vector) for number, wanted, phrase, vector in rows]


async def _write(connection: Connection, scores: Sequence[Score]) -> None:
    async with connection.transaction():
        await connection.execute("CREATE TEMPORARY TABLE new_scores (LIKE scores) ON COMMIT DROP")
        async with connection.cursor().copy(
            f"COPY new_scores ({_COLUMNS}) FROM STDIN (FORMAT binary)"
        ) as copy:
            copy.set_types(_TYPES)
            for score in scores:
                await copy.write_row(score)
        await connection.execute(
            f"""MERGE INTO scores USING new_scores new ON scores.link_id = new.link_id
                WHEN NOT MATCHED THEN INSERT VALUES (new.*)
                WHEN MATCHED AND scores IS DISTINCT FROM new THEN UPDATE SET ({_COLUMNS}) = ROW(new.*);
                DELETE FROM scores WHERE NOT EXISTS (SELECT FROM new_scores WHERE link_id = scores.link_id)"""
        )
