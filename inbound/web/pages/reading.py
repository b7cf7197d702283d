"""The reading list, which is also where a search ends."""

import asyncio
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.db.pool import Connection, Pool
from inbound.library.model import StoredLink
from inbound.library.paging import Page
from inbound.library.read.links import LinkQuery, find_links
from inbound.library.read.listing import COUNT_CAP, Tabs, count_tabs
from inbound.library.read.matching import look_up
from inbound.library.read.newsletters import NewsletterQuery, find_newsletters
from inbound.library.read.publications import get_publication, publication_names
from inbound.library.texts.search import Hit, search_issues
from inbound.library.triage.changes import Clearing, last_clearing
from inbound.library.triage.interests import blocked_among, read_interests
from inbound.web.api.inputs import Input
from inbound.web.api.links import LinkFilters
from inbound.web.pages import visits
from inbound.web.pages.frame import frame_of
from inbound.web.pages.mail import waiting_confirmations
from inbound.web.pages.parameters import read
from inbound.web.rendering import render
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
    pool = request.app.state.pool
    # Side by side, since each takes most of a page's time in a large library.
    (page, tabs), surroundings = await asyncio.gather(
        _results(pool, query, after, last_visit if is_whole_list else None),
        _surroundings(request, query, after, now),
    )
    decisions = sum(tabs.counts.get(status, 0) for status in ("liked", "discarded", "discarded_after_review"))
    is_newcomer = is_whole_list and decisions < NEWCOMER_DECISIONS
    response = render(
        request,
        "reading.html" if page.items or await _has_mail(pool) else "welcome.html",
        query=query,
        page=page,
        counts=tabs.counts,
        count_cap=COUNT_CAP,
        blocked=await _blocked(pool, page) if query.status == "all" else (),
        is_muted=not page.items and await _is_muted(pool, query),
        last_visit=last_visit,
        new_count=tabs.new,
        is_newcomer=is_newcomer and not await _has_interests(pool),
        **surroundings,
    )
    visits.note_visit(response, last_visit, now)
    return response


async def _results(
    pool: Pool, query: LinkQuery, after: str | None, new_since: datetime | None
) -> tuple[Page[StoredLink], Tabs]:
    async with pool.connection() as connection:
        search = await look_up(connection, query.q)

    async def links() -> Page[StoredLink]:
        async with pool.connection() as connection:
            return await find_links(connection, query, LINKS_PER_PAGE, after, search)

    async def tabs() -> Tabs:
        async with pool.connection() as connection:
            return await count_tabs(connection, query, search, new_since)

    return await asyncio.gather(links(), tabs())


async def _has_mail(pool: Pool) -> bool:
    async with pool.connection() as connection:
        return bool((await find_newsletters(connection, NewsletterQuery(), 1)).items)


async def _issues(connection: Connection, query: LinkQuery, after: str | None) -> Page[Hit] | None:
    if after or not query.q:
        return None
    return await search_issues(
        connection, query.q, publication=query.publication, limit=ISSUES_ABOVE_A_SEARCH
    )


async def _surroundings(
    request: Request, query: LinkQuery, after: str | None, now: datetime
) -> dict[str, object]:
    frame, has_archived = await frame_of(request), request.query_params.get("did") == "archive"
    async with request.app.state.pool.connection() as connection:
        return frame | {
            "issues": await _issues(connection, query, after),
            "publications": await publication_names(connection),
            "confirmations": await waiting_confirmations(connection),
            "clearing": await _clearing_to_offer(connection, query, now, has_archived),
            "has_archived": has_archived,
        }


async def _has_interests(pool: Pool) -> bool:
    async with pool.connection() as connection:
        interests = await read_interests(connection)
    return bool(interests.more or interests.less)


async def _blocked(pool: Pool, page: Page[StoredLink]) -> set[int]:
    async with pool.connection() as connection:
        return await blocked_among(connection, [link.id for link in page.items if link.status == "awaiting"])


async def _is_muted(pool: Pool, query: LinkQuery) -> bool:
    if not query.publication or query.status not in ("awaiting", "all"):
        return False
    async with pool.connection() as connection:
        found = await get_publication(connection, query.publication)
    return bool(found and (found.muted or found.rule == "mute"))


async def _clearing_to_offer(
    connection: Connection, query: LinkQuery, now: datetime, has_archived: bool
) -> Clearing | None:
    is_wanted = has_archived or query.status in ("awaiting", "archived")
    clearing = await last_clearing(connection) if is_wanted else None
    is_old = clearing and query.status == "awaiting" and now - clearing.at > CLEARING_SHOWN
    return None if is_old else clearing


routes = [Route("/", reading_list)]
