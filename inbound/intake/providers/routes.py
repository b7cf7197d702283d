"""Where each provider posts."""

from starlette.routing import Route

from inbound.db.pool import Pool
from inbound.intake.providers.endpoint import ProviderIngest
from inbound.intake.providers.mailgun import MAILGUN
from inbound.intake.providers.postmark import POSTMARK
from inbound.intake.providers.sendgrid import SENDGRID
from inbound.settings import Settings

PROVIDERS = (MAILGUN, SENDGRID, POSTMARK)
# Mailgun sends no raw message to a URL without /mime, and the refusal should say that.
PROVIDER_AT = {each.path: each for each in PROVIDERS} | {"/api/ingest/mailgun": MAILGUN}


def provider_routes(pool: Pool, settings: Settings) -> list[Route]:
    return [
        Route(path, ProviderIngest(pool, settings, provider).post, methods=["POST"])
        for path, provider in PROVIDER_AT.items()
    ]
