"""The HTTP entrance: POST /api/ingest/email."""

import re
from datetime import datetime
from http import HTTPStatus

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from inbound import tokens
from inbound.db.pool import Pool
from inbound.errors import Reason, Refusal
from inbound.intake import refusals
from inbound.intake.accept import accept, charge, refuse
from inbound.intake.rate_limit import RateLimit
from inbound.intake.request_body import MailBody
from inbound.mail.model import Envelope
from inbound.settings import Settings
from inbound.trust.auth.received import relayed_at

CONTENT_TYPES = ("message/rfc822", "application/octet-stream")

_POSTFIX_PREFIX = re.compile("^IPv6:", re.IGNORECASE)
_STATUS = {
    Reason.BAD_TOKEN: 401,
    Reason.RATE_LIMITED: 429,
    Reason.WRONG_TYPE: 415,
    Reason.TOO_LARGE: 413,
    Reason.EMPTY: 400,
    Reason.NO_MESSAGE: 400,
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


def refusal_response(refusal: Refusal, status: int | None = None) -> Response:
    headers = {"Retry-After": str(refusal.retry_after)} if refusal.retry_after else {}
    return problem(status or _STATUS[refusal.reason], str(refusal), headers, refusal.reason.value)


async def turn_away(refusal: Refusal, body: MailBody, status: int | None = None) -> Response:
    response = refusal_response(refusal, status)
    if refusal.reason is Reason.TOO_SLOW or not await body.discard():
        response.headers["Connection"] = "close"
    return response


def require_type(headers: Headers, content_types: tuple[str, ...]) -> None:
    if headers.get("content-type", "").partition(";")[0].strip().lower() not in content_types:
        raise refuse(Reason.WRONG_TYPE, f"Content-Type must be {' or '.join(content_types)}.")


class Ingest:
    def __init__(self, pool: Pool, settings: Settings) -> None:
        self._pool = pool
        self._tokens = tokens.ingest_tokens(settings)
        self._max_bytes = settings.max_body_bytes
        self._rate_limit = RateLimit(pool, "ingest", settings.rate_limit)

    async def post(self, request: Request) -> Response:
        headers, body = request.headers, MailBody(request)
        try:
            token = headers.get("x-ingest-token", "")
            if not tokens.is_among(token, self._tokens):
                raise refuse(Reason.BAD_TOKEN, "X-Ingest-Token is missing or wrong.")
            await charge(self._rate_limit, token, "token")
            require_type(headers, CONTENT_TYPES)
            raw = await body.read(self._max_bytes)
            envelope = _envelope(headers, relayed_at(raw))
            intake_id = await accept(self._pool, raw, envelope, max_bytes=self._max_bytes)
        except Refusal as refusal:
            response = await turn_away(refusal, body)
            sender = refusals.sender_of(body.start, _envelope(headers).sender)
            await refusals.record(self._pool, "HTTP", refusal.reason, sender, body.size)
            return response
        if intake_id is None:
            return JSONResponse({"duplicate": True})
        return JSONResponse({"duplicate": False, "id": intake_id}, 202)


def _envelope(headers: Headers, received_at: datetime | None = None) -> Envelope:
    def field(name: str) -> str | None:
        # Starlette reads header bytes as Latin-1, and mail servers write addresses in UTF-8.
        value = headers.get(name)
        return value and value.encode("latin-1").decode(errors="replace").strip("<> ")

    return Envelope(
        sender=field("x-envelope-from"),
        recipient=field("x-envelope-to") or None,
        client_ip=_POSTFIX_PREFIX.sub("", field("x-client-ip") or "") or None,
        helo=field("x-client-helo") or None,
        received_at=received_at,
    )
