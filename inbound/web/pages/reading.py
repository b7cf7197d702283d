"""The reading list. Its script sends single decisions to the API."""

from dataclasses import replace

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from inbound.library.read.links import LinkQuery, find_links
from inbound.library.read.newsletters import NewsletterQuery, find_newsletters, get_newsletter
from inbound.library.read.publications import publication_names
from inbound.library.triage import decisions
from inbound.web.api.links import LinkFilters
from inbound.web.forms import read_form
from inbound.web.pages.mail import waiting_confirmations
from inbound.web.pages.parameters import read
from inbound.web.rendering import render

LINKS_PER_PAGE = 30


async def reading_list(request: Request) -> Response:
    query = _query(request.query_params)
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


async def discard_matching(request: Request) -> Response:
    query = _query(await read_form(request))
    async with request.app.state.pool.connection() as connection:
        return JSONResponse({"changed": (await decisions.archive_matching(connection, query)).changed})


def _query(values: QueryParams) -> LinkQuery:
    query = read(LinkFilters, values).query()
    if query.status in ("awaiting", "all") or values.get("sort"):
        return query
    return replace(query, sort="decided")


routes = [
    Route("/", reading_list),
    Route("/discard-matching", discard_matching, methods=["POST"]),
]
