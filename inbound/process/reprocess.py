"""Extracting one stored mail again. Its verdict stands, and no event is published."""

import asyncio
from dataclasses import dataclass

from inbound.db.pool import Pool, is_outage
from inbound.errors import describe
from inbound.jobs.kinds import TIME_LIMIT_SECONDS
from inbound.jobs.sandbox import Sandbox
from inbound.library.originals import original_of
from inbound.library.write.revise import revise
from inbound.process.reading import read
from inbound.settings import Settings


@dataclass(frozen=True, slots=True)
class Outcome:
    dropped: int = 0
    error: str | None = None


async def reprocess(pool: Pool, settings: Settings, sandbox: Sandbox, newsletter_id: int) -> Outcome:
    """A mail that cannot be read stays as it is. Only a database outage raises."""
    try:
        async with asyncio.timeout(TIME_LIMIT_SECONDS), pool.connection() as connection:
            raw = await original_of(connection, newsletter_id)
            if raw is None:
                return Outcome(error="There is no such newsletter")
            reading = await sandbox.run(read, raw, settings.html_parser)
            return Outcome(await revise(connection, newsletter_id, reading.mail, reading.contents))
    except TimeoutError:
        return Outcome(error=f"Stopped at the limit of {TIME_LIMIT_SECONDS} s")
    except Exception as error:
        if is_outage(error):
            raise
        return Outcome(error=describe(error))
