"""Where each provider posts."""

from starlette.routing import Route

from inbound.db.pool import Pool
from inbound.intake.providers.endpoint import ProviderIngest
from inbound.intake.providers.mailgun import MAILGUN
from inbound.intake.providers.postmark import POSTMARK
from inbound.intake.providers.sendgrid import SENDGRID
from inbound.settings import Settings

PROVIDERS = (MAILGUN, SENDGRID, POSTMARK)


def provider_routes(pool: Pool, settings: Settings) -> list[Route]:
    return [
        Route(each.path, ProviderIngest(pool, settings, each).post, methods=["POST"]) for each in PROVIDERS
    ]
