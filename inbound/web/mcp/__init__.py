"""MCP for assistants. Its SDK takes half a second and 40 MB to load, so that waits for the first request."""

import asyncio
import importlib

from starlette.exceptions import HTTPException
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from inbound.web.guard import MCP_PATH


class _OnFirstUse:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            server = await asyncio.to_thread(importlib.import_module, "inbound.web.mcp.server")
        except ModuleNotFoundError as error:
            if error.name != "mcp":
                raise
            raise HTTPException(501, "MCP is not installed. Run: pip install 'inbound[mcp]'") from None
        await server.respond(scope, receive, send)


routes = [Route(MCP_PATH, _OnFirstUse(), methods=["POST"])]
