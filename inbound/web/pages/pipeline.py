"""The pipeline's health, and the mail in it that needs a person."""

from datetime import UTC, datetime

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.intake.failures import dead_letters, dismiss, labelled, redrive
from inbound.intake.refusals import dismiss_refusals
from inbound.library.originals import original_of_intake
from inbound.library.read.newsletters import NewsletterQuery, find_newsletters, mail_per_day
from inbound.library.write.deleting import delete_dead_letter
from inbound.operations.status.report import read_status
from inbound.web.api.inputs import ById, Id, Input
from inbound.web.forms import go_back, read_form
from inbound.web.pages.frame import frame_with
from inbound.web.pages.mail import NO_SUCH_MAIL
from inbound.web.pages.original import as_file
from inbound.web.pages.parameters import path_id, read
from inbound.web.rendering import render

SHOWN = 20


class Retry(Input):
    id: Id | None = None  # None for all


async def pipeline(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        status = await read_status(connection, request.app.state.settings)
        days = await mail_per_day(connection, datetime.now(UTC).date())
        held = await find_newsletters(connection, NewsletterQuery(verdict="held"), SHOWN)
        dead = await labelled(connection, await dead_letters(connection, SHOWN, with_dismissed=False))
    frame = frame_with(request, status.troubles)
    return render(request, "pipeline.html", status=status, days=days, held=held, dead=dead, **frame)


async def retry(request: Request) -> Response:
    wanted = read(Retry, await read_form(request))
    async with request.app.state.pool.connection() as connection:
        queued = await redrive(connection, None if wanted.id is None else [wanted.id])
    return await go_back(request, "retry" if queued else "nothing")


async def dismiss_letter(request: Request) -> Response:
    wanted = read(ById, await read_form(request))
    async with request.app.state.pool.connection() as connection:
        dismissed = await dismiss(connection, [wanted.id])
    return await go_back(request, "dismiss-letter" if dismissed else "nothing")


async def delete_letter(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        is_deleted = await delete_dead_letter(connection, path_id(request))
    return await go_back(request, "delete" if is_deleted else "nothing")


async def download_letter(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        raw = await original_of_intake(connection, path_id(request))
    if raw is None:
        raise HTTPException(404, NO_SUCH_MAIL)
    return as_file(raw, f"intake-{path_id(request)}.eml")


async def dismiss_refused(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        await dismiss_refusals(connection)
    return await go_back(request, "dismiss-refusals")


routes = [
    Route("/pipeline", pipeline),
    Route("/retry", retry, methods=["POST"]),
    Route("/dismiss", dismiss_letter, methods=["POST"]),
    Route("/dead-letters/{id}/delete", delete_letter, methods=["POST"]),
    Route("/dead-letters/{id}/download", download_letter),
    Route("/refusals/dismiss", dismiss_refused, methods=["POST"]),
]
