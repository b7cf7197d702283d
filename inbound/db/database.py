"""The way in to the configured database, embedded or external."""

import contextlib
from collections.abc import AsyncIterator

from inbound.db.counters import saving_metrics
from inbound.db.embedded import cluster as embedded
from inbound.db.migrate import migrate, require_current
from inbound.db.pool import POOL_SIZE, Pool, connect, open_pool
from inbound.settings import Settings

# The default is for spinning disks. With it, each name on a page is found by reading all publications.
_QUICK_SEEKS = "SET random_page_cost = 1.1"


def server(settings: Settings) -> contextlib.AbstractContextManager[str]:
    """The database's address, with the embedded server running for as long as it is in use."""
    if settings.database_url:
        return contextlib.nullcontext(settings.database_url)
    return embedded.running(settings.data_dir)


@contextlib.asynccontextmanager
async def open_database(settings: Settings, size: int = POOL_SIZE) -> AsyncIterator[Pool]:
    with server(settings) as conninfo:
        async with await connect(conninfo) as connection:
            # A server may be shared by several machines, so its owner says when to migrate.
            await (require_current(connection) if settings.database_url else migrate(connection))
        async with open_pool(conninfo, size, _QUICK_SEEKS) as pool, saving_metrics(pool):
            yield pool
