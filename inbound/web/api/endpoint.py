"""An endpoint is a typed function. Its annotations check the request, and describe it in OpenAPI."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, get_type_hints

import orjson
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.intake.request_body import read_body
from inbound.web.api.inputs import naming_faults

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[object]])
T = TypeVar("T")

MAX_BODY_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class Endpoint:
    """A handler may ask for `request`, `connection`, `given` (path and query) and `body`."""

    method: str
    path: str
    handler: Callable[..., Awaitable[object]]
    types: dict[str, Any]

    async def respond(self, request: Request) -> Response:
        arguments: dict[str, object] = {"request": request} if "request" in self.types else {}
        with naming_faults():
            if "given" in self.types:
                arguments["given"] = self.types["given"].model_validate(
                    {**request.query_params, **request.path_params}
                )
            if "body" in self.types:
                body = await read_body(request.headers, request.stream(), MAX_BODY_BYTES)
                arguments["body"] = self.types["body"].model_validate_json(body)
        if "connection" in self.types:
            async with request.app.state.pool.connection() as connection:
                result = await self.handler(connection=connection, **arguments)
        else:
            result = await self.handler(**arguments)
        if isinstance(result, Response):
            return result
        if result is None:
            return Response(status_code=204)
        return Response(orjson.dumps(result, option=orjson.OPT_UTC_Z), media_type="application/json")


class Api:
    def __init__(self) -> None:
        self.endpoints: list[Endpoint] = []

    def __call__(self, method: str, path: str) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.endpoints.append(Endpoint(method, path, handler, get_type_hints(handler)))
            return handler

        return register


def as_routes(endpoints: Sequence[Endpoint]) -> list[Route]:
    """One route for each path, so that a 405 names all of its methods."""

    def route(path: str) -> Route:
        by_method = {endpoint.method: endpoint for endpoint in endpoints if endpoint.path == path}

        async def respond(request: Request) -> Response:
            return await by_method["GET" if request.method == "HEAD" else request.method].respond(request)

        return Route(path, respond, methods=list(by_method))

    return [route(path) for path in dict.fromkeys(endpoint.path for endpoint in endpoints)]


def found(value: T | None, what: str) -> T:
    """`value` is None or False where there is no such thing."""
    if value is None or value is False:
        raise HTTPException(404, f"id: there is no such {what}.")
    return value
