"""The one writer of scores: ranks the waiting links afresh from the current decisions and interests."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, TypeVar

from inbound.db.pool import Connection, Pool
from inbound.db.rows import id_array
from inbound.db.statistics import planned_rows, refresh_if_outgrown
from inbound.jobs.kinds import FEATURES
from inbound.jobs.later import enqueue_once
from inbound.library.triage.features import FACTS_HASH, JUDGED, SAMPLE, WAITING, select_ids
from inbound.library.triage.interests import find_blocked
from inbound.memory import give_back_freed_memory
from inbound.ranking.model import Example, Features, Interest, Score
from inbound.ranking.words import pack_words

LINKS_AT_ONCE = 2000  # bounds memory

_Result = TypeVar("_Result")
_VECTOR = "CASE WHEN model = %(model)s THEN vector END"
_READ = f"""
    SELECT id, kind, first_seen, hashed_words, {_VECTOR}, site, person_id,
           CASE WHEN story_id IS NULL THEN publication_ids ELSE array(
               SELECT DISTINCT unnest(publication_ids) FROM links other WHERE other.story_id = links.story_id
               ORDER BY 1) END,
           coalesce(story_id, id), status, facts_hash = {FACTS_HASH}
    FROM links LEFT JOIN link_features ON link_id = id AND link_id = ANY(%(ids)s::bigint[]) -- for its index
    WHERE id = ANY(%(ids)s::bigint[])
    ORDER BY decided_at DESC, inherited, id"""
_COLUMNS = "position, link_id, value, points, named_words, similar_id, more_id, less_id"
_EXCLUDED = ", ".join(f"excluded.{name}" for name in _COLUMNS.split(", "))
_TYPES = ("float8", "int8", "float8", "bytea", "bytea", "int8", "int8", "int8")


async def rescore(pool: Pool, model: str, now: datetime) -> None:
    await _rescore(pool, model, now)
    give_back_freed_memory()


async def _rescore(pool: Pool, model: str, now: datetime) -> None:
    # Here, to spare every other command the import of numpy.
    from inbound.ranking.mixing import Mixer
    from inbound.ranking.scoring import Scorer
    from inbound.ranking.space import Space

    async with pool.connection() as connection:
        blocked = await find_blocked(connection)
        # At each step, the database reads what the next needs while threads compute.
        space = _begin(Space, await _sample(connection, model))
        examples, interests = await _examples(connection, model), await _interests(connection, model)
        waiting, mixer, scores = await select_ids(connection, WAITING), Mixer(examples), []
        fitting = _begin(Scorer, examples, interests, await space)
        del examples
        rows = await _read(connection, waiting[:LINKS_AT_ONCE], model)
        score = (await fitting).score
        for start in range(LINKS_AT_ONCE, len(waiting) + LINKS_AT_ONCE, LINKS_AT_ONCE):
            links = [link for link, _, _ in rows]
            # Half of scoring is in numpy, which lets a second thread run meanwhile.
            first, second = _begin(score, links[::2], now), _begin(score, links[1::2], now)
            rows = await _read(connection, waiting[start : start + LINKS_AT_ONCE], model)
            scores += await first + await second
        await _write(connection, mixer.mix(scores, blocked))


def _begin(work: Callable[..., _Result], *arguments: object) -> asyncio.Future[_Result]:
    """In a thread, at once."""
    return asyncio.get_running_loop().run_in_executor(None, work, *arguments)


async def _examples(connection: Connection, model: str) -> list[Example]:
    """A story counts once, by the link that the reader chose."""
    examples: dict[int, Example] = {}
    for link, story_id, status in await _read(connection, await select_ids(connection, JUDGED), model):
        if status not in ("awaiting", "saved", "archived"):  # it may have changed since its id was read
            examples.setdefault(story_id, Example(link, status))
    return list(examples.values())


async def _sample(connection: Connection, model: str) -> list[Features]:
    rows = await _read(connection, await select_ids(connection, SAMPLE), model)
    return sorted(link for link, _, _ in rows)


async def _interests(connection: Connection, model: str) -> list[Interest]:
    cursor = await connection.execute(
        f"SELECT id, list = 'more', phrase, {_VECTOR} FROM interests WHERE list <> 'blocked' ORDER BY id",
        {"model": model},
    )
    rows = await cursor.fetchall()
    return [Interest(number, wanted, pack_words(phrase), vector) for number, wanted, phrase, vector in rows]


async def _read(connection: Connection, ids: list[int], model: str) -> list[tuple[Features, int, Any]]:
    """Each link's features, story and status, with the latest decision first."""
    cursor = await connection.execute(
        _READ, {"ids": id_array(ids), "model": model}, prepare=False, binary=True
    )
    rows = await cursor.fetchall()
    if not all(is_current or status in ("saved", "archived") for *_, status, is_current in rows):
        await enqueue_once(connection, FEATURES)
    return [(Features._make(row[:8]), row[8], row[9]) for row in rows if row[3] is not None]


async def _write(connection: Connection, ranked: Sequence[tuple[float, Score]]) -> None:
    async with connection.transaction():
        await connection.execute("CREATE TEMPORARY TABLE new_scores (LIKE scores) ON COMMIT DROP")
        statement = f"COPY new_scores ({_COLUMNS}) FROM STDIN (FORMAT binary)"
        async with connection.cursor().copy(statement) as copy:
            copy.set_types(_TYPES)
            for position, score in ranked:
                await copy.write_row((position, *score[: len(_TYPES) - 1]))
        # No joins: statistics taken while the list was empty would make one a nested loop.
        await connection.execute(
            f"""INSERT INTO scores TABLE new_scores
                ON CONFLICT (link_id) DO UPDATE SET ({_COLUMNS}) = ({_EXCLUDED})
                WHERE scores IS DISTINCT FROM excluded;
                DELETE FROM scores WHERE link_id = ANY(array(
                    SELECT link_id FROM scores EXCEPT SELECT link_id FROM new_scores))"""
        )
        expected = await planned_rows(connection, "scores")
        await refresh_if_outgrown(connection, "scores", len(ranked), expected, wait=True)
    expected = await planned_rows(connection, "links WHERE status = 'awaiting'")
    await refresh_if_outgrown(connection, "links", len(ranked), expected)
