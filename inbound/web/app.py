"""The Starlette application."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.routing import Route

from inbound import tokens
from inbound.db.pool import Pool
from inbound.intake.http import Ingest
from inbound.intake.providers.routes import provider_routes
from inbound.settings import Settings
from inbound.web import api, assets, health, mcp, pages
from inbound.web.error_pages import error_response
from inbound.web.feeds import serve as feeds
from inbound.web.guard import INGEST_PATH, Guard


def create_app(pool: Pool, settings: Settings) -> Starlette:
    api_token = tokens.api_token(settings)
    app = Starlette(
        routes=[
            # Ingest comes first: routes are tried in order, and it is the busiest.
            Route(INGEST_PATH, Ingest(pool, settings).post, methods=["POST"]),
            *provider_routes(pool, settings),
            *health.routes,
            *api.routes,
            *feeds.routes,
            *mcp.routes,
            *assets.routes,
            *pages.routes,
        ],
        middleware=[Middleware(Guard, pool, api_token, settings.read_token)],
        exception_handlers={HTTPException: error_response},
    )
    app.state.pool, app.state.settings, app.state.api_token = pool, settings, api_token
    return app
