"""The Starlette application."""

from starlette.applications import Starlette
from starlette.routing import Route

from inbound.db.pool import Pool
from inbound.intake.http import Ingest
from inbound.settings import Settings


def create_app(pool: Pool, settings: Settings) -> Starlette:
    # Ingest comes first: routes are tried in order, and it is the busiest.
    app = Starlette(routes=[Route("/api/ingest/email", Ingest(pool, settings).post, methods=["POST"])])
    app.state.pool, app.state.settings = pool, settings
    return app
