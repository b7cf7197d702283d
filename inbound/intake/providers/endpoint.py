"""What the inbound-mail providers share: Basic credentials, the limits, and 200 for new mail."""

import asyncio
import base64
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from inbound import tokens
from inbound.db.pool import Pool
from inbound.errors import Reason, Refusal
from inbound.intake import refusals
from inbound.intake.accept import accept, charge, refuse
from inbound.intake.http import require_type, turn_away
from inbound.intake.rate_limit import RateLimit
from inbound.intake.request_body import MailBody
from inbound.mail.model import Envelope
from inbound.settings import Settings
from inbound.trust.auth.received import relayed_at

# Percent-encoding can triple a message, and Postmark sends its parts once more beside it.
WRAPPING_FACTOR = 2
OTHER_FIELDS_BYTES = 1024 * 1024


@dataclass(frozen=True, slots=True)
class Delivery:
    raw: bytes | None  # None if the provider is not set to send the message itself
    envelope: Envelope


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    path: str
    content_types: tuple[str, ...]
    unwrap: Callable[[str, bytes], Delivery]  # from Content-Type and body; raises ValueError if malformed
    raw_option: str  # how to make it send the message itself
    statuses: Mapping[Reason, int]  # where our usual status would make it retry or give up wrongly


class ProviderIngest:
    def __init__(self, pool: Pool, settings: Settings, provider: Provider) -> None:
        self._pool, self._provider = pool, provider
        self._tokens = tokens.ingest_tokens(settings)
        self._max_bytes = settings.max_body_bytes
        self._rate_limit = RateLimit(pool, "ingest", settings.rate_limit)

    async def post(self, request: Request) -> Response:
        provider, body, delivery = self._provider, MailBody(request), Delivery(None, Envelope())
        try:
            token = _basic_password(request.headers)
            if not tokens.is_among(token, self._tokens):
                raise refuse(Reason.BAD_TOKEN, "Give an ingest token as the password in the URL.")
            delivery = await self._unwrap(request.headers, body)
            await charge(self._rate_limit, token, "token")  # only now is there a sender to record
            if delivery.raw is None:
                raise refuse(Reason.NO_MESSAGE, f"The request has no raw message. {provider.raw_option}")
            envelope = replace(delivery.envelope, received_at=relayed_at(delivery.raw))
            intake_id = await accept(self._pool, delivery.raw, envelope, max_bytes=self._max_bytes)
        except Refusal as refusal:
            response = await turn_away(refusal, body, provider.statuses.get(refusal.reason))
            if refusal.reason is Reason.BAD_TOKEN:
                response.headers["WWW-Authenticate"] = 'Basic realm="inbound"'
            raw = delivery.raw or b""
            sender = refusals.sender_of(raw, delivery.envelope.sender)
            await refusals.record(self._pool, provider.name, refusal.reason, sender, len(raw) or body.size)
            return response
        if intake_id is None:
            return JSONResponse({"duplicate": True})
        return JSONResponse({"duplicate": False, "id": intake_id})

    async def _unwrap(self, headers: Headers, body: MailBody) -> Delivery:
        require_type(headers, self._provider.content_types)
        content = await body.read(self._max_bytes, WRAPPING_FACTOR * self._max_bytes + OTHER_FIELDS_BYTES)
        try:
            return await asyncio.to_thread(self._provider.unwrap, headers["content-type"], content)
        except ValueError:
            raise refuse(Reason.NO_MESSAGE, f"The body is not what {self._provider.name} sends.") from None


def _basic_password(headers: Headers) -> str:
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    try:
        return base64.b64decode(credentials).partition(b":")[2].decode() if scheme.lower() == "basic" else ""
    except ValueError:
        return ""
