"""Clearing the list. The reader sees the number first, and stories that arrive after that are left alone."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.library.read.listing import LinkQuery, count_links
from inbound.library.triage import decisions
from inbound.web.api.inputs import ById
from inbound.web.forms import go_back, read_form
from inbound.web.pages.frame import show
from inbound.web.pages.parameters import read
from inbound.web.pages.reading import link_query
from inbound.web.time_zone import zone_of

_AGES = {"a day": timedelta(days=1), "a week": timedelta(weeks=1), "two weeks": timedelta(weeks=2)}


@dataclass(frozen=True, slots=True)
class Choice:
    label: str
    until: datetime | None
    count: int
    up_to: int | None


async def offer(request: Request) -> Response:
    query, now = _waiting(request), datetime.now(UTC)
    ends = {"Everything on this list": query.until}
    ends |= {f"Older than {name}": min(now - age, query.until or now) for name, age in _AGES.items()}
    choices: list[Choice] = []
    async with request.app.state.pool.connection() as connection:
        for label, until in ends.items():
            found = await count_links(connection, replace(query, until=until))
            if found.count and found.count not in [choice.count for choice in choices]:
                choices.append(Choice(label, until, found.count, found.up_to))
    return await show(request, "archive_many.html", choices=choices)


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
