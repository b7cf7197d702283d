"""The OpenAPI document, derived from the endpoints' annotations and docstrings."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from types import NoneType
from typing import Any, Literal

from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from inbound.intake.http import CONTENT_TYPES
from inbound.intake.providers.endpoint import Provider
from inbound.intake.providers.routes import PROVIDERS
from inbound.web.api.endpoint import Endpoint
from inbound.web.guard import INGEST_PATH

Json = dict[str, Any]

PATH = "/api/openapi.json"

_ENVELOPE_HEADERS = {
    "X-Envelope-From": "The SMTP sender.",
    "X-Envelope-To": "The SMTP recipient.",
    "X-Client-IP": "The address of the SMTP client, for SPF.",
    "X-Client-Helo": "The name that the SMTP client gave.",
}
_REFUSALS = {
    "400": "The body is empty.",
    "401": "The token is missing or wrong.",
    "408": "The body came too slowly.",
    "413": "The message is too large.",
    "415": "The content type is wrong.",
    "429": "The token is over its rate. See Retry-After.",
    "503": "Nothing was stored. Send it again after Retry-After.",
}


@dataclass(frozen=True, slots=True)
class Problem:
    """RFC 9457. `detail` starts with the name of the parameter at fault, if one is."""

    type: str
    title: str
    status: int
    detail: str


@dataclass(frozen=True, slots=True)
class Accepted:
    duplicate: Literal[False]
    id: int


@dataclass(frozen=True, slots=True)
class Duplicate:
    duplicate: Literal[True]


class _Document:
    def __init__(self) -> None:
        self._schemas: Json = {}

    def build(self, endpoints: Sequence[Endpoint]) -> Json:
        paths: Json = {INGEST_PATH: {"post": self._ingest()}}
        paths |= {provider.path: {"post": self._provider(provider)} for provider in PROVIDERS}
        for endpoint in endpoints:
            operations = paths.setdefault(endpoint.path.replace(":path", ""), {})
            operations[endpoint.method.lower()] = self._operation(endpoint)
        itself = {"200": self._answer("This document.", Json), "default": self._problem("Refused.")}
        paths[PATH] = {"get": {"operationId": "get_openapi", "responses": itself}}
        schemes = {
            "owner": {"type": "http", "scheme": "bearer"},
            "ingest": {"type": "apiKey", "in": "header", "name": "X-Ingest-Token"},
            "provider": {"type": "http", "scheme": "basic", "description": "An ingest token as password."},
        }
        return {
            "openapi": "3.1.0",
            "info": {"title": "inbound", "version": version("inbound")},
            "security": [{"owner": []}],
            "paths": paths,
            "components": {"schemas": self._schemas, "securitySchemes": schemes},
        }

    def _ingest(self) -> Json:
        return {
            "operationId": "ingest",
            "summary": "Submit one raw message.",
            "security": [{"ingest": []}],
            "parameters": [
                {"name": name, "in": "header", "description": meaning, "schema": {"type": "string"}}
                for name, meaning in _ENVELOPE_HEADERS.items()
            ],
            "requestBody": {"required": True, "content": {media_type: {} for media_type in CONTENT_TYPES}},
            "responses": {
                "200": self._answer("The message is known already.", Duplicate),
                "202": self._answer("The message is stored and queued.", Accepted),
            }
            | {status: self._problem(meaning) for status, meaning in _REFUSALS.items()},
        }

    def _provider(self, provider: Provider) -> Json:
        return {
            "operationId": f"ingest_{provider.name.lower()}".replace(" ", "_"),
            "summary": f"Where {provider.name} posts a raw message.",
            "security": [{"provider": []}],
            "requestBody": {"required": True, "content": {kind: {} for kind in provider.content_types}},
            "responses": {
                "200": self._answer("The message is stored, or was already.", Accepted | Duplicate),
                "default": self._problem("Refused, with the status that makes the provider retry or stop."),
            },
        }

    def _operation(self, endpoint: Endpoint) -> Json:
        types, result = endpoint.types, endpoint.types["return"]
        if result is NoneType:
            success: Json = {"204": {"description": "Done."}}
        elif isinstance(result, type) and issubclass(result, Response):
            success = {"200": {"description": "The file.", "content": {result.media_type: {}}}}
        else:
            success = {"200": self._answer("Success.", result)}
        operation = {
            "operationId": endpoint.handler.__name__,
            "summary": endpoint.handler.__doc__,
            "parameters": self._parameters(endpoint) if "given" in types else [],
            "responses": success | {"default": self._problem("The request was refused, or failed.")},
        }
        if "body" in types:
            operation["requestBody"] = {"required": True, **self._answer("JSON.", types["body"])}
        return operation

    def _parameters(self, endpoint: Endpoint) -> list[Json]:
        schema = self._schema(endpoint.types["given"])
        required = schema.get("required", ())  # only those of the path are
        return [
            {"name": name, "in": "path" if name in required else "query", "required": name in required}
            | {"schema": field}
            for name, field in schema["properties"].items()
        ]

    def _problem(self, meaning: str) -> Json:
        return self._answer(meaning, Problem, "application/problem+json")

    def _answer(self, meaning: str, kind: Any, media_type: str = "application/json") -> Json:
        schema = self._schema(kind)
        if name := schema.get("title"):
            if name == "Page":
                name = schema["properties"]["items"]["items"]["$ref"].rpartition("/")[2] + name
            self._schemas[name] = schema | {"title": name}
            schema = {"$ref": f"#/components/schemas/{name}"}
        return {"description": meaning, "content": {media_type: {"schema": schema}}}

    def _schema(self, kind: Any) -> Json:
        schema = TypeAdapter(kind).json_schema(ref_template="#/components/schemas/{model}")
        self._schemas |= schema.pop("$defs", {})
        return schema


def route(endpoints: Sequence[Endpoint]) -> Route:
    document = functools.cache(lambda: _Document().build(endpoints))

    async def respond(request: Request) -> Response:
        return JSONResponse(document())

    return Route(PATH, respond)
