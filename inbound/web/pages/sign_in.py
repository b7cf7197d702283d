"""Signing in and out."""

import re

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from inbound import tokens
from inbound.web import sessions, time_zone
from inbound.web.access import Guesses, is_live_pass
from inbound.web.forms import local_path, read_form
from inbound.web.rendering import render

WRONG_PER_MINUTE = 5


async def form(request: Request) -> Response:
    return render(request, "sign_in.html", next=local_path(request.query_params.get("next", "")))


async def sign_in(request: Request) -> Response:
    # Refused before it is counted, or any site that the owner visits could use up the attempts.
    if request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        raise HTTPException(403, "Sign in from inbound's own page.")
    pool, token = request.app.state.pool, request.app.state.api_token
    fields = await read_form(request)
    offered, wanted = fields.get("token", "").strip(), local_path(fields.get("next", ""))
    is_link = re.fullmatch(r"\d+\.[0-9a-f]{32}", offered)
    async with pool.connection() as connection:
        # An old link, kept as a bookmark, is no reason to ask again.
        if is_link and await sessions.is_live(connection, token, request.cookies.get(sessions.COOKIE, "")):
            return RedirectResponse(wanted, 303)
    is_right = tokens.is_among(offered, [token]) or is_live_pass(offered, token)
    if not await Guesses(pool, "sign-in", WRONG_PER_MINUTE).admit(request, is_right):
        error = "That link has expired. Paste the API token." if is_link else "That is not the API token."
        return render(request, "sign_in.html", 401, next=wanted, error=error)

    async with pool.connection() as connection:
        cookie = await sessions.begin(connection, token)
    response = RedirectResponse(wanted, 303)
    lifetime, secure = int(sessions.LIFETIME.total_seconds()), request.scope["scheme"] == "https"
    response.set_cookie(sessions.COOKIE, cookie, lifetime, secure=secure, httponly=True, samesite="lax")
    if (zone := fields.get("zone")) and zone in time_zone.known_zones():
        response.set_cookie(time_zone.COOKIE, zone, lifetime, httponly=True)
    return response


async def sign_out(request: Request) -> Response:
    token = request.app.state.api_token
    async with request.app.state.pool.connection() as connection:
        await sessions.end(connection, token, request.cookies.get(sessions.COOKIE, ""))
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(sessions.COOKIE)
    return response


routes = [
    Route("/sign-in", form),
    Route("/sign-in", sign_in, methods=["POST"]),
    Route("/sign-out", sign_out, methods=["POST"]),
]
