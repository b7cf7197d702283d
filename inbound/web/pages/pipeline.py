"""The pipeline's health, and the mail in it that needs a person."""

from datetime import UTC, datetime

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.intake.failures import dead_letters, dismiss, labelled, redrive
from inbound.library.read.newsletters import NewsletterQuery, find_newsletters, mail_per_day
from inbound.operations.status.report import read_status
from inbound.web.api.inputs import ById, Id, Input
from inbound.web.forms import go_back, read_form
from inbound.web.pages.parameters import read
from inbound.web.rendering import render

SHOWN = 20


class Retry(Input):
    id: Id | None = None  # None for all


async def pipeline(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        return render(
            request,
            "pipeline.html",
            status=await read_status(connection, request.app.state.settings),
            days=await mail_per_day(connection, datetime.now(UTC).date()),
            held=await find_newsletters(connection, NewsletterQuery(verdict="held"), SHOWN),
            dead=await labelled(connection, await dead_letters(connection, SHOWN, with_dismissed=False)),
        )


async def retry(request: Request) -> Response:
    wanted = read(Retry, await read_form(request))
    async with request.app.state.pool.connection() as connection:
        await redrive(connection, None if wanted.id is None else [wanted.id])
    return await go_back(request, "retry")


async def dismiss_letter(request: Request) -> Response:
    wanted = read(ById, await read_form(request))
    async with request.app.state.pool.connection() as connection:
        await dismiss(connection, [wanted.id])
    return await go_back(request, "dismiss-letter")


routes = [
    Route("/pipeline", pipeline),
    Route("/retry", retry, methods=["POST"]),
    Route("/dismiss", dismiss_letter, methods=["POST"]),
]
