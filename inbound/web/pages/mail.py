"""Every message, with the confirmations that wait for a click on top."""

from datetime import UTC, datetime

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from inbound.db.pool import Connection
from inbound.intake.archives.upload import import_upload
from inbound.library.read import newsletters
from inbound.library.read.newsletters import Confirmation, NewsletterQuery
from inbound.library.read.publications import publication_names
from inbound.library.write.release import release
from inbound.web.api.mail import NewsletterFilters
from inbound.web.forms import go_back
from inbound.web.pages.parameters import path_id, read
from inbound.web.rendering import render
from inbound.web.sanitise import SANDBOX

NO_SUCH_MAIL = "There is no such mail."


async def waiting_confirmations(connection: Connection) -> list[Confirmation]:
    return await newsletters.confirmations(connection, datetime.now(UTC))


async def mail_list(request: Request) -> Response:
    given = read(NewsletterFilters, request.query_params)
    query, after = NewsletterQuery(given.verdict, given.publication, given.q), given.after
    async with request.app.state.pool.connection() as connection:
        page = await newsletters.find_newsletters(connection, query, after=after)
        on_top = await waiting_confirmations(connection) if query == NewsletterQuery() and not after else []
        publications = await publication_names(connection)
    return render(
        request, "mail.html", query=query, page=page, confirmations=on_top, publications=publications
    )


async def one_mail(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        mail = await newsletters.get_newsletter(connection, path_id(request))
        if mail is None:
            raise HTTPException(404, NO_SUCH_MAIL)
        own = [found for found in await waiting_confirmations(connection) if found.newsletter.id == mail.id]
    images = request.query_params.get("images") == "on"
    return render(request, "one_mail.html", mail=mail, confirmations=own, images=images, sandbox=SANDBOX)


async def release_mail(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        if not await release(connection, path_id(request), request.app.state.settings.webhook_urls):
            raise HTTPException(409, "That mail is not held.")
    return await go_back(request, "release")


async def dismiss(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        if not await newsletters.dismiss_confirmation(connection, path_id(request)):
            raise HTTPException(404, NO_SUCH_MAIL)
    return await go_back(request, "dismiss")


async def import_file(request: Request) -> Response:
    limit = request.app.state.settings.max_body_bytes
    tally = await import_upload(request.app.state.pool, request, request.query_params.get("name", ""), limit)
    if tally.refused:
        raise HTTPException(400, tally.refused[0].cause)
    return JSONResponse({"duplicate": not tally.new})


routes = [
    Route("/mail", mail_list),
    Route("/mail/{id}", one_mail),
    Route("/mail/{id}/release", release_mail, methods=["POST"]),
    Route("/mail/{id}/dismiss", dismiss, methods=["POST"]),
    Route("/import", import_file, methods=["POST"]),
]
