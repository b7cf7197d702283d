"""The tools over streamable HTTP. The guard has checked the token."""

from functools import cache
from importlib.metadata import version

from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecuritySettings
from mcp.types import ToolAnnotations
from starlette.requests import Request
from starlette.types import Receive, Scope, Send

from inbound.web.mcp.results import UNTRUSTED
from inbound.web.mcp.tools import (
    decide,
    list_publications,
    list_stories,
    read_issue,
    search_issues,
    search_stories,
)


async def respond(scope: Scope, receive: Receive, send: Send) -> None:
    """No state is kept between requests, so each has a session manager of its own."""
    server = _server(read_only=Request(scope).state.read_only)
    # The Host header is a proxy's to choose. A page that rebinds its name to us still has no token.
    any_host = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    server.streamable_http_app(stateless_http=True, json_response=True, transport_security=any_host)
    manager = server.session_manager
    async with manager.run():
        await manager.handle_request(scope, receive, send)


@cache
def _server(read_only: bool) -> MCPServer:
    instructions = f"One reader's email newsletters, as a ranked reading list. {UNTRUSTED}"
    server = MCPServer(
        "inbound",
        instructions=instructions,
        version=version("inbound"),
        log_level="WARNING",
        subscriptions=False,
    )
    for tool in (list_stories, search_stories, search_issues, read_issue, list_publications):
        server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
    if not read_only:
        server.add_tool(
            decide,
            annotations=ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True),
        )
    return server
