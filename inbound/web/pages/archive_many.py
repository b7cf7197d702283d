"""Clearing the list. The reader sees the number first, and stories that arrive after that are left alone."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.library.read.links import first_links
from inbound.library.read.listing import LinkQuery, count_links
from inbound.library.triage import decisions
from inbound.web.api.inputs import ById
from inbound.web.forms import go_back, read_form
from inbound.web.pages.frame import show
from inbound.web.pages.parameters import read
from inbound.web.pages.reading import link_query
from inbound.web.time_zone import zone_of

_KEPT_DAYS = {"day": 1, "week": 7, "two weeks": 14, "month": 30, "year": 365}


@dataclass(frozen=True, slots=True)
class Choice:
    label: str
    until: datetime | None
    count: int
    up_to: int | None


async def offer(request: Request) -> Response:
    query = _waiting(request)
    ends = {"Everything waiting on this list": query.until}
    choices: list[Choice] = []
    async with request.app.state.pool.connection() as connection:
        # Counted back from the newest story, since all of an imported archive is old by today's date.
        for newest in await first_links(connection, replace(query, sort="date"), 1):
            for name, days in _KEPT_DAYS.items():
                ends[f"All but the newest {name}"] = newest.first_seen - timedelta(days=days)
        for label, until in ends.items():
            found = await count_links(connection, replace(query, until=until))
            if found.count and found.count not in [choice.count for choice in choices]:
                choices.append(Choice(label, until, found.count, found.up_to))
    return await show(request, "archive_many.html", choices=choices, kind=query.kind)


async def archive(request: Request) -> Response:
    query = _waiting(request)
    async with request.app.state.pool.connection() as connection:
        change = await decisions.archive_matching(connection, query)
    return await go_back(request, "archive" if change.changed else "nothing")


async def undo(request: Request) -> Response:
    change = read(ById, await read_form(request))
    async with request.app.state.pool.connection() as connection:
        restored = await decisions.undo(connection, change.id, request.app.state.settings.webhook_urls)
    return await go_back(request, "undo" if restored else "nothing")


def _waiting(request: Request) -> LinkQuery:
    return replace(link_query(request.query_params, zone_of(request)), status="awaiting")


routes = [
    Route("/archive-many", offer),
    Route("/archive-many", archive, methods=["POST"]),
    Route("/archive-many/undo", undo, methods=["POST"]),
]
