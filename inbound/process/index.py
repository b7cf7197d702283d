"""The later job that stores each mail's own text, for search and for the ways out."""

import asyncio

import structlog

from inbound.db.pool import Pool
from inbound.errors import Crash, PermanentFailure, describe
from inbound.extract.issue.text import SharedText
from inbound.jobs.sandbox import Sandbox
from inbound.library.originals import original_of
from inbound.library.texts.write import add_text, add_word_positions, next_unindexed
from inbound.process.reprocess import reprocess
from inbound.process.searchable import Searchable, read_searchable, search_terms
from inbound.settings import Settings

CHUNK = 10
SECONDS_EACH = 30

log = structlog.get_logger()


async def index_texts(pool: Pool, settings: Settings, sandbox: Sandbox) -> bool:
    """One chunk. Returns whether there may be more."""
    async with pool.connection() as connection:
        mails = await next_unindexed(connection, CHUNK)
    for mail in mails:
        async with pool.connection() as connection:
            raw = await original_of(connection, mail.id)
        try:
            async with asyncio.timeout(SECONDS_EACH):
                indexed = await sandbox.run(
                    read_searchable,
                    raw or b"",
                    mail.heading,
                    mail.reader_addresses,
                    mail.outdated,
                    settings.html_parser,
                )
        except (PermanentFailure, Crash, TimeoutError) as error:  # one mail must not stop the rest
            log.warning("text_not_indexed", newsletter_id=mail.id, error=describe(error))
            indexed = Searchable(SharedText(""), search_terms(mail.heading, SharedText("")))
        if indexed.is_old_account_mail:  # an earlier release may have made stories of its secret links
            await reprocess(pool, settings, sandbox, mail.id)
        async with pool.connection() as connection:
            if mail.outdated:
                await add_word_positions(connection, mail.id)
            await add_text(connection, mail.id, indexed.text, indexed.terms)
    return len(mails) == CHUNK
