"""The reading list, and decisions about its links."""

from dataclasses import dataclass, replace

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from inbound.library import decisions
from inbound.library.links import LinkQuery, find_links
from inbound.library.model import Status
from inbound.library.newsletters import NewsletterQuery, find_newsletters, get_newsletter
from inbound.library.publications import publication_names
from inbound.web.forms import read_form
from inbound.web.pages.mail import waiting_confirmations
from inbound.web.pages.parameters import Id, read
from inbound.web.rendering import render

LINKS_PER_PAGE = 30


@dataclass(frozen=True, slots=True)
class Decision:
    ids: list[Id]
    status: Status


async def reading_list(request: Request) -> Response:
    query = read(LinkQuery, request.query_params)
    if query.status not in ("awaiting", "all") and not request.query_params.get("sort"):
        query = replace(query, sort="decided")
    async with request.app.state.pool.connection() as connection:
        page = await find_links(connection, query, LINKS_PER_PAGE, request.query_params.get("after"))
        confirmations = await waiting_confirmations(connection)
        if not page.items and not (await find_newsletters(connection, NewsletterQuery(), 1)).items:
            return render(request, "welcome.html")
        publications = await publication_names(connection)
        issue = await get_newsletter(connection, query.newsletter) if query.newsletter else None
    return render(
        request,
        "reading.html",
        query=query,
        page=page,
        publications=publications,
        issue=issue,
        confirmations=confirmations,
        max_bulk=decisions.MAX_BULK,
    )


async def decide(request: Request) -> Response:
    form = await read_form(request)
    decision = read(Decision, {"ids": form.getlist("ids"), "status": form.get("status")})
    async with request.app.state.pool.connection() as connection:
        return JSONResponse({"ids": await decisions.set_status(connection, decision.ids, decision.status)})


async def discard_matching(request: Request) -> Response:
    query = read(LinkQuery, await read_form(request))
    async with request.app.state.pool.connection() as connection:
        return JSONResponse({"ids": await decisions.discard_matching(connection, query)})


routes = [
    Route("/", reading_list),
    Route("/decide", decide, methods=["POST"]),
    Route("/discard-matching", discard_matching, methods=["POST"]),
]
