"""The listeners, without database supervision or workers."""

import asyncio
import signal

import click
import structlog

from inbound.cli.running import with_database
from inbound.db.pool import Pool
from inbound.intake.reconcile import reconcile
from inbound.settings import Settings
from inbound.web.server import serve_http

log = structlog.get_logger()


@click.command()
@with_database
async def serve(pool: Pool, settings: Settings) -> None:
    """Reconcile, then listen for mail and serve the page. Workers are started separately."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    await reconcile(pool, settings)
    await serve_http(pool, settings, stop)
