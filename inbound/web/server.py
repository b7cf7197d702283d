"""Serving the application with Hypercorn."""

import asyncio
import gc
import logging

from hypercorn.asyncio import run, serve
from hypercorn.config import Config

from inbound.db.pool import Pool
from inbound.intake.request_body import BODY_SECONDS
from inbound.operations.up.host import listen
from inbound.settings import Settings
from inbound.web.app import create_app
from inbound.web.connections import TimedConnection

HEADER_SECONDS = 5.0


async def serve_http(pool: Pool, settings: Settings, stop: asyncio.Event) -> None:
    """Serve until `stop` is set, then finish the requests in hand."""
    app = create_app(pool, settings)
    config = Config()
    config.bind = [f"fd://{listen(settings.bind).detach()}"]
    config.errorlog = logging.getLogger("hypercorn")  # and no access log: a feed's address holds its token
    config.include_server_header = False
    config.graceful_timeout = BODY_SECONDS
    config.keep_alive_timeout = HEADER_SECONDS  # runs until a request's headers are complete
    run.TCPServer = TimedConnection  # type: ignore[attr-defined]  # Hypercorn has no setting for this
    gc.freeze()  # What is loaded by now stays, and the collector need not look at it again.
    await serve(app, config, shutdown_trigger=stop.wait)  # type: ignore[arg-type]
