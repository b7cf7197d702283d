"""The HTTP entrance: POST /api/ingest/email."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from inbound import tokens
from inbound.db.pool import Pool
from inbound.errors import Reason, Refusal
from inbound.intake.accept import accept, charge, refuse, too_large
from inbound.intake.rate_limit import RateLimit
from inbound.mail.model import Envelope
from inbound.settings import Settings

CONTENT_TYPES = ("message/rfc822", "application/octet-stream")
BODY_SECONDS = 30.0
DISCARD_SECONDS = 3.0

_POSTFIX_PREFIX = re.compile("^IPv6:", re.IGNORECASE)
_STATUS = {
    Reason.BAD_TOKEN: 401,
    Reason.RATE_LIMITED: 429,
    Reason.WRONG_TYPE: 415,
    Reason.TOO_LARGE: 413,
    Reason.EMPTY: 400,
    Reason.TOO_SLOW: 408,
    Reason.UNAVAILABLE: 503,
}


def problem(status: int, detail: str, headers: dict[str, str] | None = None, kind: str = "") -> Response:
    """An RFC 9457 problem document. The relay script tells ours from a proxy's by `type`."""
    document = {
        "type": f"urn:inbound:problem:{kind}" if kind else "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "detail": detail,
    }
    return JSONResponse(document, status, headers, "application/problem+json")


def refusal_response(refusal: Refusal) -> Response:
    headers = {"Retry-After": str(refusal.retry_after)} if refusal.retry_after else {}
    return problem(_STATUS[refusal.reason], str(refusal), headers, refusal.reason.value)


class Ingest:
    def __init__(self, pool: Pool, settings: Settings) -> None:
        self._pool = pool
        self._tokens = tokens.ingest_tokens(settings)
        self._max_bytes = settings.max_body_bytes
        self._rate_limit = RateLimit(pool, "ingest", settings.rate_limit)

    async def post(self, request: Request) -> Response:
        chunks = request.stream()
        try:
            await self._admit(request.headers)
            raw = await read_mail(request.headers, chunks, self._max_bytes)
            intake_id = await accept(self._pool, raw, _envelope(request.headers), max_bytes=self._max_bytes)
        except Refusal as refusal:
            response = refusal_response(refusal)
            if refusal.reason is Reason.TOO_SLOW or not await _discard(chunks):
                response.headers["Connection"] = "close"
            return response
        if intake_id is None:
            return JSONResponse({"duplicate": True})
        return JSONResponse({"duplicate": False, "id": intake_id}, 202)

    async def _admit(self, headers: Headers) -> None:
        token = headers.get("x-ingest-token", "")
        if not tokens.is_among(token, self._tokens):
            raise refuse(Reason.BAD_TOKEN, "X-Ingest-Token is missing or wrong.")
        await charge(self._rate_limit, token, "token")
        if headers.get("content-type", "").partition(";")[0].strip().lower() not in CONTENT_TYPES:
            raise refuse(Reason.WRONG_TYPE, f"Content-Type must be {' or '.join(CONTENT_TYPES)}.")


async def read_mail(headers: Headers, chunks: AsyncIterator[bytes], max_bytes: int) -> bytes:
    """`read_body` for an entrance, where a refusal counts as a refused mail."""
    try:
        return await read_body(headers, chunks, max_bytes)
    except Refusal as refusal:
        oversized = refusal.reason is Reason.TOO_LARGE
        raise (too_large(max_bytes) if oversized else refuse(refusal.reason, str(refusal))) from None


async def read_body(headers: Headers, chunks: AsyncIterator[bytes], max_bytes: int) -> bytes:
    """The whole body, within a size and a deadline; a server's per-read timeout lets a trickle through."""
    oversized = f"The body is larger than {max_bytes} bytes."
    declared = headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > max_bytes:
        raise Refusal(Reason.TOO_LARGE, oversized)
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in chunks:
                body += chunk
                if len(body) > max_bytes:
                    raise Refusal(Reason.TOO_LARGE, oversized)
    except (TimeoutError, ClientDisconnect):
        raise Refusal(Reason.TOO_SLOW, f"The body did not arrive within {BODY_SECONDS:g} seconds.") from None
    return bytes(body)


async def _discard(chunks: AsyncIterator[bytes]) -> bool:
    """Read what is left, for a while: a client that is still writing would miss the answer."""
    with contextlib.suppress(TimeoutError, ClientDisconnect):
        async with asyncio.timeout(DISCARD_SECONDS):
            async for _ in chunks:
                pass
        return True
    return False


def _envelope(headers: Headers) -> Envelope:
    def field(name: str) -> str | None:
        # Starlette reads header bytes as Latin-1, and mail servers write addresses in UTF-8.
        value = headers.get(name)
        return value and value.encode("latin-1").decode(errors="replace").strip("<> ")

    return Envelope(
        sender=field("x-envelope-from"),
        recipient=field("x-envelope-to") or None,
        client_ip=_POSTFIX_PREFIX.sub("", field("x-client-ip") or "") or None,
        helo=field("x-client-helo") or None,
    )
