"""Fuzzed mail through the real pipeline, into a scratch PostgreSQL."""

import logging
import tempfile
from contextlib import suppress
from pathlib import Path

import structlog

from inbound.db import embedded
from inbound.db.migrate import migrate
from inbound.db.pool import connect, open_pool
from inbound.errors import PermanentFailure
from inbound.intake.accept import accept
from inbound.intake.store import load_accepted
from inbound.mail.model import Envelope
from inbound.process.analyse import Analyser
from inbound.process.persist import persist
from inbound.settings import Settings
from tests.support.pipeline import SameProcess


async def unstored(mails: list[bytes]) -> list[tuple[str, bytes]]:
    """Each mail that is within the limits and yet is not stored, with the cause."""
    settings = Settings.model_construct(dns_servers="off")  # the defaults, whatever the environment says
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    faults = []
    with tempfile.TemporaryDirectory() as folder, embedded.running(Path(folder)) as conninfo:
        async with await connect(conninfo) as connection:
            await migrate(connection)
        async with open_pool(conninfo) as pool:
            analyser = Analyser(pool, settings, SameProcess())
            for raw in mails:
                try:
                    with suppress(PermanentFailure):
                        intake_id = await accept(pool, raw, Envelope(), max_bytes=settings.max_body_bytes)
                        if intake_id is None:
                            continue
                        async with pool.connection() as connection:
                            intake = await load_accepted(connection, intake_id)
                        assert intake
                        assert await persist(pool, intake_id, await analyser.analyse(intake), ())
                except Exception as error:
                    faults.append((f"not stored: {str(error)[:80]!r}", raw))
    return faults
