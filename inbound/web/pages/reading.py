"""The reading list, which is also where a search ends."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.db.pool import Connection
from inbound.library.read.links import LinkQuery, find_links
from inbound.library.read.listing import COUNT_CAP, count_by_status, count_links
from inbound.library.read.newsletters import NewsletterQuery, find_newsletters
from inbound.library.read.publications import publication_names
from inbound.library.texts.search import search_issues
from inbound.library.triage.changes import Clearing, last_clearing
from inbound.library.triage.interests import read_interests
from inbound.web.api.inputs import Input
from inbound.web.api.links import LinkFilters
from inbound.web.pages import visits
from inbound.web.pages.frame import show
from inbound.web.pages.mail import waiting_confirmations
from inbound.web.pages.parameters import read
from inbound.web.time_zone import zone_of

LINKS_PER_PAGE = 30
ISSUES_ABOVE_A_SEARCH = 3
NEWCOMER_DECISIONS = 10  # from here on the decisions alone give a useful order
CLEARING_SHOWN = timedelta(minutes=10)  # on the waiting list; under Archived it stays


class Days(Input):
    first_day: date | None = None
    last_day: date | None = None


def link_query(values: QueryParams, zone: tzinfo = UTC) -> LinkQuery:
    """The API's filters with the page's defaults: one entry for a story, and a search looks everywhere."""
    if values.get("q", "").strip():
        defaults = {"status": "all", "kind": "all", "sort": "relevance"}
    else:
        defaults = {} if values.get("status", "all") in ("", "awaiting", "all") else {"sort": "decided"}
    given = {name: value for name, value in values.items() if value.strip()}
    query, days = read(LinkFilters, {"group": "story", **defaults, **given}).query(), read(Days, given)
    return replace(
        query,
        since=datetime.combine(days.first_day, time.min, zone) if days.first_day else query.since,
        until=datetime.combine(days.last_day, time.max, zone) if days.last_day else query.until,
    )


async def reading_list(request: Request) -> Response:
    query, after = link_query(request.query_params, zone_of(request)), request.query_params.get("after")
    now, is_whole_list = datetime.now(UTC), query == link_query(QueryParams())
    last_visit = visits.last_visit(request, now)
    async with request.app.state.pool.connection() as connection:
        page = await find_links(connection, query, LINKS_PER_PAGE, after)
        is_empty = not page.items and not (await find_newsletters(connection, NewsletterQuery(), 1)).items
        counts = await count_by_status(connection, query)
        issues, new_count = None, 0
        if query.q and not after:
            issues = await search_issues(
                connection, query.q, publication=query.publication, limit=ISSUES_ABOVE_A_SEARCH
            )
        elif is_whole_list:
            new_count = (await count_links(connection, replace(query, added_after=last_visit))).count
        publications = await publication_names(connection)
        confirmations = await waiting_confirmations(connection)
        clearing = await _clearing_to_offer(connection, query, now)
        interests = await read_interests(connection)
    decisions = sum(counts.get(status, 0) for status in ("liked", "discarded", "discarded_after_review"))
    is_newcomer = is_whole_list and decisions < NEWCOMER_DECISIONS
    response = await show(
        request,
        "welcome.html" if is_empty else "reading.html",
        query=query,
        page=page,
        issues=issues,
        counts=counts,
        count_cap=COUNT_CAP,
        last_visit=last_visit,
        new_count=new_count,
        publications=publications,
        confirmations=confirmations,
        clearing=clearing,
        is_newcomer=is_newcomer and not (interests.more or interests.less),
    )
    visits.note_visit(response, last_visit, now)
    return response


async def _clearing_to_offer(connection: Connection, query: LinkQuery, now: datetime) -> Clearing | None:
    clearing = await last_clearing(connection) if query.status in ("awaiting", "archived") else None
    is_old = clearing and query.status == "awaiting" and now - clearing.at > CLEARING_SHOWN
    return None if is_old else clearing


routes = [Route("/", reading_list)]
