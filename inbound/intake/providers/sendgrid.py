"""SendGrid's Inbound Parse. It retries only after a 5xx status."""

from pydantic import BaseModel, Field

from inbound.errors import Reason
from inbound.intake.providers.endpoint import Delivery, Provider
from inbound.intake.providers.form import FORM_TYPES, read_form, text_in
from inbound.mail.model import Envelope


class _Addresses(BaseModel):
    sender: str | None = Field(None, alias="from")
    to: list[str] = []


def _unwrap(content_type: str, body: bytes) -> Delivery:
    form = read_form(content_type, body)
    try:
        addresses = _Addresses.model_validate_json(text_in(form, "envelope"))
    except ValueError:  # no reason to lose the message
        addresses = _Addresses.model_validate({})
    recipient = next(iter(addresses.to), None)
    envelope = Envelope(addresses.sender or "", recipient, text_in(form, "sender_ip") or None)
    return Delivery(form.get("email"), envelope)


SENDGRID = Provider(
    name="SendGrid",
    path="/api/ingest/sendgrid",
    content_types=FORM_TYPES,
    unwrap=_unwrap,
    raw_option='Turn on "POST the raw, full MIME message".',
    statuses={Reason.RATE_LIMITED: 503, Reason.TOO_SLOW: 503},
)
