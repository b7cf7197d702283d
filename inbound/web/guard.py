"""Closed by default: a path that is not listed here needs the owner's token or session."""

from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inbound import tokens
from inbound.db.pool import Pool
from inbound.intake.providers.routes import PROVIDERS
from inbound.web import sessions
from inbound.web.access import Guesses, sign
from inbound.web.error_pages import error_response, wants_page
from inbound.web.forms import read_form, way_back

INGEST_PATH = "/api/ingest/email"
INGEST_PATHS = {INGEST_PATH, *(provider.path for provider in PROVIDERS)}  # these check an ingest token
MCP_PATH = "/mcp"
OPEN_PATHS = ("/healthz", "/readyz", "/sign-in")
OPEN_FOLDERS = ("/static/", "/feeds/")  # a feed checks its own token
WRONG_BEARERS_PER_MINUTE = 100

POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    b"frame-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_DEFAULT_HEADERS = {
    b"content-security-policy": POLICY,
    b"referrer-policy": b"no-referrer",
    b"x-content-type-options": b"nosniff",
    b"x-dns-prefetch-control": b"off",
    b"cross-origin-opener-policy": b"same-origin",
    b"cross-origin-resource-policy": b"same-origin",
    b"cache-control": b"no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, pool: Pool, api_token: str, read_token: str | None) -> None:
        self._app = app
        self._pool = pool
        self._token = api_token
        self._bearers = [api_token, read_token] if read_token else [api_token]
        self._guesses = Guesses(pool, "bearer", WRONG_BEARERS_PER_MINUTE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] in INGEST_PATHS:
            return await self._app(scope, receive, send)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})

        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                own = dict(message["headers"])
                message["headers"] += [pair for pair in _DEFAULT_HEADERS.items() if pair[0] not in own]
            await send(message)

        request = Request(scope, receive)
        if request.headers.get("x-forwarded-proto", "").startswith("https"):
            scope["scheme"] = "https"  # whoever lies about this only gets a stricter cookie
        try:
            await (await self._turn_away(request) or self._app)(scope, receive, send_with_headers)
        except Exception as error:
            if started:
                raise
            await (await error_response(request, error))(scope, receive, send_with_headers)

    async def _turn_away(self, request: Request) -> Response | None:
        path = request.scope["path"]
        if path in OPEN_PATHS or path.startswith(OPEN_FOLDERS):
            return None
        request.state.read_only = False
        if (path != MCP_PATH and await self._has_session(request)) or await self._has_token(request):
            if request.state.read_only and not _only_reads(request.method, path):
                raise HTTPException(403, "The read token only reads the API, and gets no feed addresses.")
            return None
        if wants_page(request) and path != MCP_PATH:
            if request.method == "GET":
                wanted = f"{path}?{request.query_params}".removesuffix("?")
            else:  # a form cannot be sent again after signing in
                wanted = await way_back(request)
            return RedirectResponse("/sign-in" + f"?{urlencode({'next': wanted})}" * (wanted != "/"), 303)
        detail = "Sign in, or send the API token as Authorization: Bearer."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})

    async def _has_token(self, request: Request) -> bool:
        scheme, _, offered = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return False
        request.state.read_only = not tokens.is_among(offered.strip(), [self._token])
        return await self._guesses.admit(request, tokens.is_among(offered.strip(), self._bearers))

    async def _has_session(self, request: Request) -> bool:
        cookie = request.cookies.get(sessions.COOKIE)
        if not cookie or request.headers.get("authorization", "").lower().startswith("bearer "):
            return False
        async with self._pool.connection() as connection:
            if not await sessions.is_live(connection, self._token, cookie):
                return False
        request.state.csrf = sign(self._token, "csrf", cookie)
        if request.method not in ("GET", "HEAD"):
            offered = request.headers.get("x-csrf-token", "")
            if not offered and not request.scope["path"].startswith("/api/"):
                offered = (await read_form(request)).get("csrf", "")
            if not tokens.is_among(offered, [request.state.csrf]):
                raise HTTPException(403, "This page is out of date. Reload it and try again.")
        return True


def _only_reads(method: str, path: str) -> bool:
    """MCP decides for each tool. Pages are left out, since they show feed addresses and account mail."""
    in_api = path == "/metrics" or (path.startswith("/api/") and not path.startswith("/api/feeds"))
    return path == MCP_PATH or (in_api and method in ("GET", "HEAD"))
