"""The JSON API. Its OpenAPI document is derived from the same endpoints as its routes."""

from starlette.routing import Route

from inbound.web.api import feeds, links, mail, openapi, pipeline, sources
from inbound.web.api.endpoint import as_routes

ENDPOINTS = [one for part in (links, mail, sources, feeds, pipeline) for one in part.api.endpoints]

routes: list[Route] = [*as_routes(ENDPOINTS), openapi.route(ENDPOINTS)]
