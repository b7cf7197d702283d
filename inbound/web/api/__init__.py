"""The JSON API. Its OpenAPI document is derived from the same endpoints as its routes."""

from starlette.routing import Route

from inbound.web.api import links, mail, openapi, pipeline, sources
from inbound.web.api.endpoint import as_routes

ENDPOINTS = [*links.api.endpoints, *mail.api.endpoints, *sources.api.endpoints, *pipeline.api.endpoints]

routes: list[Route] = [*as_routes(ENDPOINTS), openapi.route(ENDPOINTS)]
