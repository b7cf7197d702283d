"""Answering a feed reader."""

import hashlib

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound import tokens
from inbound.library.feeds import generations, urn
from inbound.web.feeds.addresses import name_of, token_of
from inbound.web.feeds.atom import atom_feed
from inbound.web.feeds.entries import entries_of


async def serve_feed(request: Request) -> Response:
    feed_id, base = request.path_params["feed_id"], str(request.base_url)
    async with request.app.state.pool.connection() as connection:
        token = token_of(feed_id, request.app.state.api_token, await generations(connection))
        if not tokens.is_among(request.query_params.get("token", ""), [token]):
            raise HTTPException(403, "token: missing, wrong or revoked. GET /api/feeds has the address.")
        name, entries = await name_of(connection, feed_id), await entries_of(connection, feed_id, base)
    body = atom_feed(urn(f"inbound:feed:{feed_id}"), name, base, str(request.url), entries)
    # No Last-Modified: a decision changes which entries a feed has, and none of their dates.
    headers = {"ETag": f'"{hashlib.sha256(body).hexdigest()[:32]}"', "Cache-Control": "private, no-cache"}
    if headers["ETag"] in (known := request.headers.get("if-none-match", "")) or known == "*":
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers, media_type="application/atom+xml; charset=utf-8")


routes = [Route("/feeds/{feed_id}.atom", serve_feed)]
