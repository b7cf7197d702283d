"""Every message, with the confirmations that wait for a click on top, and what can be done to one."""

from datetime import UTC, datetime

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.db.pool import Connection
from inbound.library.paging import Page
from inbound.library.read import newsletters
from inbound.library.read.newsletters import Confirmation, NewsletterQuery
from inbound.library.read.publications import publication_names
from inbound.library.texts.search import Hit, search_issues
from inbound.library.write.deleting import delete_newsletter
from inbound.library.write.muting import set_rule
from inbound.library.write.release import release
from inbound.web.api.mail import NewsletterFilters
from inbound.web.forms import go_back, read_form
from inbound.web.pages.frame import show
from inbound.web.pages.parameters import path_id, read

NO_SUCH_MAIL = "There is no such mail."


async def waiting_confirmations(connection: Connection) -> list[Confirmation]:
    return await newsletters.confirmations(connection, datetime.now(UTC))


async def mail_list(request: Request) -> Response:
    given = read(NewsletterFilters, request.query_params)
    query, after = NewsletterQuery(given.verdict, given.publication), given.after
    async with request.app.state.pool.connection() as connection:
        if given.q:
            page = await search_issues(
                connection,
                given.q,
                order="date" if request.query_params.get("sort") == "date" else "relevance",
                publication=given.publication,
                verdict=given.verdict,
                private=True,
                after=after,
            )
        else:
            found = await newsletters.find_newsletters(connection, query, after=after)
            page = Page([Hit(mail, []) for mail in found.items], found.next)
        is_narrowed = given.q or after or query != NewsletterQuery()
        on_top = [] if is_narrowed else await waiting_confirmations(connection)
        publications = await publication_names(connection)
    return await show(
        request, "mail.html", query=given, page=page, confirmations=on_top, publications=publications
    )


async def release_mail(request: Request) -> Response:
    mail_id, allowed = path_id(request), (await read_form(request)).get("allow")
    async with request.app.state.pool.connection() as connection, connection.transaction():
        if allowed:
            await set_rule(connection, allowed, "allow")
        is_released = await release(connection, mail_id, request.app.state.settings.webhook_urls)
        mail = await newsletters.get_newsletter(connection, mail_id)
    if not (is_released and mail):
        return await go_back(request, "allow" if allowed else "nothing")
    return await go_back(
        request, "release-muted" if mail.muted else "release-allow" if allowed else "release"
    )


async def dismiss(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        if not await newsletters.dismiss_confirmation(connection, path_id(request)):
            raise HTTPException(404, NO_SUCH_MAIL)
    return await go_back(request, "dismiss")


async def delete(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        is_deleted = await delete_newsletter(connection, path_id(request))
    return await go_back(request, "delete" if is_deleted else "nothing")


routes = [
    Route("/mail", mail_list),
    Route("/mail/{id}/release", release_mail, methods=["POST"]),
    Route("/mail/{id}/dismiss", dismiss, methods=["POST"]),
    Route("/mail/{id}/delete", delete, methods=["POST"]),
]
