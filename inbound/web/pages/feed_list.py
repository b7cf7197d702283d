"""The feeds' addresses, and their revocation."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.web.feeds.addresses import list_feeds, revoke_feed
from inbound.web.forms import go_back, read_form
from inbound.web.pages.frame import show


async def feed_list(request: Request) -> Response:
    return await show(request, "feeds.html", feeds=await list_feeds(request))


async def revoke(request: Request) -> Response:
    await revoke_feed(request, (await read_form(request)).get("feed", ""))
    return await go_back(request, "revoke")


# Nothing here may be under /feeds/, which the guard leaves open.
routes = [Route("/feeds", feed_list), Route("/revoke-feed", revoke, methods=["POST"])]
