"""The listeners, without database supervision or workers."""

import asyncio
import os
import signal
import sys

import click
import structlog

from inbound.cli.doubts import doubts
from inbound.cli.running import creating_database
from inbound.db.pool import DatabaseUnreachable, Pool
from inbound.intake.imap.follow import follow_mailboxes
from inbound.intake.reconcile import reconcile
from inbound.intake.smtp.listen import listening_for_mail
from inbound.settings import Settings
from inbound.web.server import serve_http

log = structlog.get_logger()


@click.command()
def serve() -> None:
    """Reconcile, then listen for mail and serve the page. Workers are started separately."""
    try:
        _serve()
    except DatabaseUnreachable as error:
        click.ClickException(str(error)).show()
        sys.exit(os.EX_TEMPFAIL)  # tells a supervisor that starting again may help


@creating_database
async def _serve(pool: Pool, settings: Settings) -> None:
    for doubt in doubts(settings):
        log.warning("settings.doubtful", detail=doubt)
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    await reconcile(pool, settings)
    # HTTP comes up last, so that a ready service is ready at every entrance.
    async with listening_for_mail(pool, settings, stop):
        following = asyncio.create_task(follow_mailboxes(pool, settings))
        try:
            await serve_http(pool, settings, stop)
        finally:
            following.cancel()
            await asyncio.wait([following])
