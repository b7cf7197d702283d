"""The later job that prepares links for ranking: their words, then their vectors, then their stories."""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from dataclasses import dataclass

import structlog

from inbound.db.pool import Pool
from inbound.errors import Crash, PermanentFailure, describe
from inbound.jobs.kinds import RESCORE, TIME_LIMIT_SECONDS
from inbound.jobs.later import enqueue_once, mail_is_waiting
from inbound.jobs.sandbox import Sandbox
from inbound.library.triage import features, grouping
from inbound.library.triage.meaning_model import model_to_try, record_attempt
from inbound.library.triage.stories import join
from inbound.ranking import model_process

WORDS_AT_ONCE = 4000
VECTORS_AT_ONCE = 64
RUN_SECONDS = 6.0  # of making vectors, for each start of the model's process
MODEL_SECONDS = TIME_LIMIT_SECONDS - 15  # for a whole run, with the download

log = structlog.get_logger()


async def prepare_links(pool: Pool, model_setting: str) -> bool:
    """Do a part of the work. Returns whether there may be more."""
    async with pool.connection() as connection:
        model = await model_to_try(connection, model_setting)
        if outdated := await features.outdated_links(connection):
            await features.write_words(
                connection, await features.read_texts(connection, outdated[:WORDS_AT_ONCE])
            )
            await enqueue_once(connection, RESCORE)
            # Every search reads through the entries that the index has not sorted in yet.
            await connection.execute("SELECT gin_clean_pending_list('links_by_word')")
            if len(outdated) > WORDS_AT_ONCE:
                return True
        without_vectors = await features.links_without_vector(connection, model) if model else []
        cursor = await connection.execute(
            "SELECT id, phrase FROM interests WHERE list <> 'blocked' AND coalesce(model, '') <> %s", [model]
        )
        phrases: dict[int, str] = dict(await cursor.fetchall())
        if not (phrases or without_vectors or await grouping.any_ungrouped(connection)):
            return False
    # The model lives in a process of its own, which ends with this run and so gives all its memory back.
    async with contextlib.aclosing(Sandbox()) as process:
        run = _Run(pool, process, model)
        try:
            async with asyncio.timeout(MODEL_SECONDS):
                await run.embed_interests(phrases)
                if await run.embed_links(without_vectors):
                    await run.group()
            error = None
        except (Crash, PermanentFailure, TimeoutError) as failure:
            if not model:
                raise
            error = describe(failure) if str(failure) else f"no answer in {MODEL_SECONDS} s"
            log.warning("meaning.failed", model=model, error=error)
    async with pool.connection() as connection:
        if model:
            await record_attempt(connection, model, error)
        await enqueue_once(connection, RESCORE)
    return True


@dataclass(frozen=True, slots=True)
class _Run:
    pool: Pool
    process: Sandbox
    model: str | None

    async def embed_interests(self, phrases: dict[int, str]) -> None:
        if self.model and phrases:
            vectors = await self.process.run(model_process.embed_subjects, self.model, list(phrases.values()))
            async with self.pool.connection() as connection:
                await connection.cursor().executemany(
                    "UPDATE interests SET model = %s, vector = %s WHERE id = %s",
                    [(self.model, vector, number) for number, vector in zip(phrases, vectors, strict=True)],
                )

    async def embed_links(self, link_ids: Sequence[int]) -> bool:
        """Returns whether all are done."""
        deadline = time.monotonic() + RUN_SECONDS
        for start in range(0, len(link_ids), VECTORS_AT_ONCE):
            async with self.pool.connection() as connection:
                if start and (time.monotonic() > deadline or await mail_is_waiting(connection)):
                    return False
                texts = await features.read_texts(connection, link_ids[start : start + VECTORS_AT_ONCE])
            if self.model and texts:
                sentences = [". ".join(filter(None, (text.title, text.summary))) for text in texts]
                vectors = await self.process.run(model_process.embed, self.model, sentences)
                async with self.pool.connection() as connection:
                    await features.write_vectors(connection, self.model, texts, vectors)
        return True

    async def group(self) -> None:
        async with self.pool.connection() as connection:
            chunk = await grouping.next_chunk(connection)
        joins = (
            await self.process.run(model_process.group, self.model, chunk.new, chunk.known)
            if chunk.new
            else {}
        )
        async with self.pool.connection() as connection, connection.transaction():
            await join(connection, joins)
            await grouping.mark_grouped(connection, chunk.link_ids)
