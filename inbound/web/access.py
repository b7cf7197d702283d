"""Proof that a request is the owner's: the API token, or the sign-in link that is made from it."""

import hmac
import time

from starlette.exceptions import HTTPException
from starlette.requests import Request

from inbound import tokens
from inbound.db.pool import Pool
from inbound.intake.rate_limit import RateLimit
from inbound.operations.up.host import local_address
from inbound.settings import Settings

LINK_SECONDS = 24 * 3600


def sign_in_link(settings: Settings) -> str:
    """A browser sends a fragment to no server. Its history may keep it, so it holds a pass that expires."""
    expires = str(int(time.time()) + LINK_SECONDS)
    signature = sign(tokens.api_token(settings), "link", expires)
    return f"http://{local_address(settings.bind)}/sign-in#{expires}.{signature}"


def is_live_pass(offered: str, api_token: str) -> bool:
    expires, _, signature = offered.partition(".")
    return tokens.is_among(signature, [sign(api_token, "link", expires)]) and int(expires) > time.time()


def sign(api_token: str, purpose: str, value: str) -> str:
    message = f"{purpose}:{value}".encode(errors="backslashreplace")
    return hmac.new(api_token.encode(), message, "sha256").hexdigest()[:32]


class Guesses:
    """Limits wrong tokens for each client. A session is not a guess, so nobody can lock one out."""

    def __init__(self, pool: Pool, name: str, per_minute: int) -> None:
        self._by_client = RateLimit(pool, name, f"{per_minute}/minute")
        # A client that is no proxy can make up X-Forwarded-For, so its peer address has a limit too.
        self._by_peer = RateLimit(pool, f"{name}-peer", f"{per_minute * 5}/minute")

    async def admit(self, request: Request, is_right: bool) -> bool:
        """Over the limit the right token is refused too, or the answer would still tell which it is."""
        peer = request.client.host if request.client else ""
        client = f"{peer} {request.headers.get('x-forwarded-for', '').rpartition(',')[2].strip()}"
        if is_right:
            wait = await self._by_client.wait(client) or await self._by_peer.wait(peer)
        else:
            wait = await self._by_client.hit(client) or await self._by_peer.hit(peer)
        if wait:
            detail = f"Too many wrong tokens. Try again in {wait} seconds."
            raise HTTPException(429, detail, {"Retry-After": str(wait)})
        return is_right
