"""Where each provider posts."""

from dataclasses import replace

from starlette.routing import Route

from inbound.db.pool import Pool
from inbound.intake.providers.endpoint import ProviderIngest
from inbound.intake.providers.mailgun import MAILGUN
from inbound.intake.providers.postmark import POSTMARK
from inbound.intake.providers.sendgrid import SENDGRID
from inbound.settings import Settings

# Mailgun sends no raw message to a URL without /mime, and the refusal should say that.
_MAILGUN_WITHOUT_MIME = replace(MAILGUN, name="Mailgun without mime", path="/api/ingest/mailgun")
PROVIDERS = (MAILGUN, _MAILGUN_WITHOUT_MIME, SENDGRID, POSTMARK)


def provider_routes(pool: Pool, settings: Settings) -> list[Route]:
    return [
        Route(each.path, ProviderIngest(pool, settings, each).post, methods=["POST"]) for each in PROVIDERS
    ]
