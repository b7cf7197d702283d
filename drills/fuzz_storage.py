"""Fuzzed mail through the real pipeline, into a scratch PostgreSQL."""

import logging
import tempfile
from pathlib import Path

import structlog

from inbound.db.embedded import cluster as embedded
from inbound.db.migrate import migrate
from inbound.db.pool import connect, open_pool
from inbound.settings import Settings
from tests.support.pipeline import Pipeline


async def unstored(mails: list[bytes]) -> list[tuple[str, bytes]]:
    """Each mail that is neither stored nor past a limit, with the cause."""
    settings = Settings.model_construct(dns_servers="off")  # the defaults, whatever the environment says
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.CRITICAL))
    with tempfile.TemporaryDirectory() as folder, embedded.running(Path(folder)) as conninfo:
        async with await connect(conninfo) as connection:
            await migrate(connection)
        async with open_pool(conninfo) as pool:
            pipeline, by_intake = Pipeline(pool, settings), {}
            for raw in mails:
                if intake_id := await pipeline.accept(raw):
                    by_intake[intake_id] = raw
                    await pipeline.attempt(intake_id)
            waiting = await pipeline.rows("SELECT id, error FROM inbound_intake WHERE status = 'accepted'")
    return [(f"not stored: {error!r:.80}", by_intake[intake_id]) for intake_id, error in waiting]
