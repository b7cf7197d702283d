"""The later job that prepares links for ranking: their words, then their vectors, then their stories."""

import time
from collections.abc import Sequence

from inbound.db.pool import Connection, Pool
from inbound.jobs.kinds import RESCORE
from inbound.jobs.later import enqueue_once, let_finish, mail_is_flowing
from inbound.jobs.sandbox import Sandbox
from inbound.library.triage import features, grouping
from inbound.library.triage.interests import phrases_without_vector, write_phrase_vectors
from inbound.library.triage.meaning_model import ask_for_model, process_for
from inbound.library.triage.stories import join
from inbound.ranking import model_process

WORDS_AT_ONCE = 4000
VECTORS_AT_ONCE = 64
RUN_SECONDS = 6.0  # of making vectors, for each start of the model's process


async def prepare_links(pool: Pool, model_name: str) -> bool:
    """Do a part of the work. Returns whether there may be more."""
    async with pool.connection() as connection:
        is_overdue = await mail_is_flowing(connection)  # or the job would have stood back
        if await _add_words(connection):
            return True
        link_ids = await features.links_without_vector(connection, model_name) if model_name != "off" else []
        phrases = await phrases_without_vector(connection, model_name)
        ungrouped = await grouping.any_ungrouped(connection)
        if not (link_ids or phrases or ungrouped):
            return False
        state = await ask_for_model(connection, model_name)
    # A join is for good, so grouping waits to see whether the model comes.
    if state == "untried" or (state != "ready" and not ungrouped):
        return False
    model = model_name if state == "ready" else None
    async with process_for(pool, model) as process:
        if model and phrases:
            vectors = await process.run(model_process.embed_subjects, model, list(phrases.values()))
            async with pool.connection() as connection:
                await write_phrase_vectors(connection, model, dict(zip(phrases, vectors, strict=True)))
        if not model or await _add_vectors(pool, process, model, link_ids, is_overdue):
            await _group(pool, process, model)
    async with pool.connection() as connection:
        await enqueue_once(connection, RESCORE)
    return True


async def _add_words(connection: Connection) -> bool:
    """Returns whether more are left."""
    if outdated := await features.outdated_links(connection):
        await features.write_words(
            connection, await features.read_texts(connection, outdated[:WORDS_AT_ONCE])
        )
        await enqueue_once(connection, RESCORE)
    # Every search reads through the entries that the index has not sorted in yet.
    await connection.execute("SELECT gin_clean_pending_list('links_by_word')")
    return len(outdated) > WORDS_AT_ONCE


async def _add_vectors(
    pool: Pool, process: Sandbox, model: str, link_ids: Sequence[int], is_overdue: bool
) -> bool:
    """Returns whether all are done. It stops for mail, unless it is overdue."""
    deadline = time.monotonic() + RUN_SECONDS
    for start in range(0, len(link_ids), VECTORS_AT_ONCE):
        async with pool.connection() as connection:
            if time.monotonic() > deadline or (not is_overdue and await mail_is_flowing(connection)):
                return False
            texts = await features.read_texts(connection, link_ids[start : start + VECTORS_AT_ONCE])
        if sentences := [". ".join(filter(None, (text.title, text.summary))) for text in texts]:
            vectors = await process.run(model_process.embed, model, sentences)
            async with pool.connection() as connection:
                await features.write_vectors(connection, model, texts, vectors)
    return True


async def _group(pool: Pool, process: Sandbox, model: str | None) -> None:
    await let_finish(pool, RESCORE)  # these two take the most memory
    async with pool.connection() as connection:
        chunk = await grouping.next_chunk(connection)
    joins = await process.run(model_process.group, model, chunk.new, chunk.known) if chunk.new else {}
    async with pool.connection() as connection, connection.transaction():
        await join(connection, joins)
        await grouping.mark_grouped(connection, chunk.link_ids)
