"""Keeping stored scores in step with the reader's decisions and with the calendar."""

import time
from datetime import UTC, datetime, timedelta

from inbound.db.pool import Connection, Pool
from inbound.jobs.kinds import RESCORE
from inbound.jobs.queue import enqueue
from inbound.library.senders import pause_shelving
from inbound.library.triage import scoring
from inbound.library.triage.decisions import apply_tastes, lock_links
from inbound.library.write.withheld import restore_unmuted

WORK_SECONDS = 20.0
# Small, because mail that carries one of a batch's links waits for it.
BATCH_LINKS = 200
BATCH_TERMS = 100

_TURN = "SELECT pg_try_advisory_xact_lock(hashtext('inbound.rescore'))"
_OUTDATED = f"""
    SELECT id FROM (
        SELECT id, first_seen, author_id, keywords, author_points, keyword_points FROM links
        WHERE status = 'awaiting' AND (author_id = ANY(%(authors)s::bigint[])
            OR keywords && %(words)s::text[] AND words @@ %(any_word)s::tsquery) OFFSET 0) links
    WHERE (author_points, keyword_points) <> ({scoring.LEARNED}) ORDER BY first_seen DESC"""


async def rescore(pool: Pool, now: datetime) -> None:
    """Do what is due. What does not fit in WORK_SECONDS, or finds another run at work, is enqueued."""
    deadline = time.monotonic() + WORK_SECONDS
    async with pool.connection() as turn, turn.transaction():
        if await (await turn.execute(_TURN)).fetchone() == (True,):
            async with pool.connection() as connection:
                if (
                    await _follow_decisions(connection, deadline)
                    and await restore_unmuted(connection, deadline)
                    and await _age(connection, now, deadline)
                ):
                    # Every search reads through the entries that the index has not sorted in yet.
                    await connection.execute("SELECT gin_clean_pending_list('links_by_word')")
                    return
        await enqueue(turn, RESCORE, datetime.now(UTC) + timedelta(seconds=1))


async def _follow_decisions(connection: Connection, deadline: float) -> bool:
    while changes := await _unapplied(connection):
        # Mail that was scored by the old tastes must be in the table before the table is searched.
        async with connection.transaction():
            await pause_shelving(connection)
        outdated = await _outdated_links(connection, list(changes))
        for start in range(0, len(outdated), BATCH_LINKS):
            async with connection.transaction():
                locked = await lock_links(connection, outdated[start : start + BATCH_LINKS])
                await apply_tastes(connection, list(locked))
            if time.monotonic() > deadline:
                return False
        await connection.execute(
            """WITH done AS (
                   SELECT term, applied FROM unnest(%s::text[], %s::int[]) seen (term, applied)
                   JOIN tastes USING (term) ORDER BY tastes.term FOR UPDATE OF tastes)
               UPDATE tastes SET unapplied = unapplied - applied FROM done WHERE tastes.term = done.term""",
            [list(changes), list(changes.values())],
            prepare=False,
        )
        if time.monotonic() > deadline:
            return False
    return True


async def _unapplied(connection: Connection) -> dict[str, int]:
    cursor = await connection.execute(
        f"SELECT term, unapplied FROM tastes WHERE unapplied > 0 ORDER BY term LIMIT {BATCH_TERMS}"
    )
    return dict(await cursor.fetchall())


async def _outdated_links(connection: Connection, terms: list[str]) -> list[int]:
    """Those with one of these terms whose score would change, newest first."""
    words = [term for term in terms if term[0] not in "@#"]
    values = {
        "words": words,
        "any_word": " | ".join(f"'{word}'" for word in words) or None,
        "authors": [int(term[1:]) for term in terms if term[0] == "@"],
    }
    cursor = await connection.execute(_OUTDATED, values, prepare=False)
    return [link_id for (link_id,) in await cursor.fetchall()]


async def _age(connection: Connection, now: datetime, deadline: float) -> bool:
    while time.monotonic() <= deadline:
        # Waiting for no lock, this needs no order. The next run takes what it skips.
        cursor = await connection.execute(
            f"""UPDATE links SET recency_points = {scoring.recency_points("first_seen", "%(now)s")},
                                 ages_at = {scoring.ages_at("first_seen", "%(now)s")}
                WHERE id = ANY(array(SELECT id FROM links WHERE ages_at <= %(now)s
                                     ORDER BY ages_at LIMIT {BATCH_LINKS} FOR UPDATE SKIP LOCKED))""",
            {"now": now},
            prepare=False,
        )
        if cursor.rowcount < BATCH_LINKS:
            return True
    return False
