"""A Mailgun route that forwards to a URL. It gives up after 406, and retries any other status but 200."""

from inbound.errors import Reason
from inbound.intake.providers.endpoint import Delivery, Provider
from inbound.intake.providers.form import FORM_TYPES, read_form, text_in
from inbound.mail.model import Envelope


def _unwrap(content_type: str, body: bytes) -> Delivery:
    form = read_form(content_type, body)
    recipient = text_in(form, "recipient").partition(",")[0]
    return Delivery(form.get("body-mime"), Envelope(text_in(form, "sender"), recipient or None))


MAILGUN = Provider(
    name="Mailgun",
    path="/api/ingest/mailgun/mime",
    content_types=FORM_TYPES,
    unwrap=_unwrap,
    raw_option="Use a route that forwards, to a URL that ends in /mime.",
    statuses={Reason.TOO_LARGE: 406, Reason.EMPTY: 406},
)
