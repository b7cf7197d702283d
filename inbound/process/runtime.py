"""What the jobs of one worker share."""

import contextlib
import gc
from collections.abc import AsyncIterator

from inbound.db.database import open_database
from inbound.db.outages import BriefOutages
from inbound.db.pool import Pool, open_pool
from inbound.jobs.sandbox import Sandbox
from inbound.logs import configure_logging
from inbound.process.analyse import Analyser
from inbound.process.batch import Batcher
from inbound.process.reading import read
from inbound.process.screening_failures import clear_failure
from inbound.settings import Settings, load_settings
from inbound.urls.sites import organisational_domain

# Read at start-up, so that the first real mail does not wait for the parsers and their tables to load.
WARM_UP_MAIL = b"Content-Type: text/html\n\n<a href=https://example.org/story>example.com</a>"
# More are cheaper, but even a slow machine must read them within the sandbox's patience.
_MAILS_AT_ONCE = {"html5lib": 8, "lexbor": 32}
# A backlog can build before the planner's statistics know that the tables are no longer empty. Without
# these, each fetch then reads all of it, and mail behind a large import is slower (benchmarks.backlog).
_FOR_MAIL = "SET enable_seqscan = off; SET plan_cache_mode = force_generic_plan"
# The queue need not wait for the disk: a job whose start or end a crash forgets finds its mail stored.
_FOR_THE_QUEUE = f"{_FOR_MAIL}; SET enable_sort = off; SET synchronous_commit = off"


class Runtime:
    settings: Settings
    batcher: Batcher
    sandbox: Sandbox
    mail_pool: Pool
    upkeep_pool: Pool

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[Pool]:
        """Yields the pool for the queue."""
        configure_logging(BriefOutages())
        settings = self.settings = load_settings()
        async with (
            # Apart, so that no kind of work can starve another. Together they fit in one usual pool.
            open_database(settings, size=3) as self.upkeep_pool,
            open_pool(str(self.upkeep_pool.conninfo), 1, _FOR_MAIL) as self.mail_pool,
            open_pool(str(self.upkeep_pool.conninfo), 1, _FOR_MAIL) as batch_pool,
            open_pool(str(self.upkeep_pool.conninfo), 1, _FOR_THE_QUEUE) as queue_pool,
            contextlib.aclosing(Sandbox(_MAILS_AT_ONCE[settings.html_parser])) as self.sandbox,
            self._delivering_webhooks(),
        ):
            await self.sandbox.run(read, WARM_UP_MAIL, settings.html_parser)
            self.batcher = Batcher(batch_pool, settings, Analyser(self.mail_pool, settings, self.sandbox))
            organisational_domain("example.org")  # loads the list of suffixes, outside the library's lock
            if not settings.screening_url:
                async with self.upkeep_pool.connection() as connection:
                    await clear_failure(connection)
            # What is loaded by now stays, and a batch makes thousands of objects but next to no cycles.
            gc.freeze()
            gc.set_threshold(20_000)
            yield queue_pool

    def _delivering_webhooks(self) -> contextlib.AbstractAsyncContextManager[None]:
        if not (self.settings.webhook_urls and self.settings.webhook_secret):
            return contextlib.nullcontext()
        from inbound.events.courier import delivering  # spares everyone else the import of httpx

        return delivering(self.upkeep_pool, self.settings.webhook_urls, self.settings.webhook_secret)
