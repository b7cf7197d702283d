"""What the reader wants more of, less of, and none of."""

import asyncio
import time

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.db.pool import Pool
from inbound.jobs.kinds import FEATURES, RESCORE
from inbound.jobs.queue import is_unfinished
from inbound.library.read.listing import LinkQuery, count_links
from inbound.library.triage.interests import Interests, read_interests, write_interests
from inbound.operations.status.gauges import read_gauges
from inbound.web.api.links import NewInterests
from inbound.web.forms import go_back, read_form
from inbound.web.pages.frame import show
from inbound.web.pages.parameters import read

PATIENCE_SECONDS = 3
POLL_SECONDS = 0.1


async def form(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        interests = await read_interests(connection)
        hidden = await count_links(connection, LinkQuery(group="story", blocked=True))
    return await show(request, "interests.html", interests=interests, hidden=hidden.count)


async def save(request: Request) -> Response:
    fields = await read_form(request)
    phrases = {
        name: [line.strip() for line in fields.get(name, "").splitlines() if line.strip()]
        for name in NewInterests.model_fields
    }
    interests = Interests(**read(NewInterests, phrases).model_dump())
    async with request.app.state.pool.connection() as connection:
        await write_interests(connection, interests)
    is_sorted = await _wait_for_the_order(request.app.state.pool)
    return await go_back(request, "interests" if is_sorted else "interests-later")


async def _wait_for_the_order(pool: Pool) -> bool:
    """The list is shown next, and in its old order it would look as if interests did nothing."""
    async with pool.connection() as connection:
        has_workers = (await read_gauges(connection)).live_workers
    deadline = time.monotonic() + PATIENCE_SECONDS
    while has_workers and time.monotonic() < deadline:
        await asyncio.sleep(POLL_SECONDS)
        async with pool.connection() as connection:
            if not await is_unfinished(connection, [FEATURES, RESCORE]):
                return True
    return False


routes = [Route("/interests", form), Route("/interests", save, methods=["POST"])]
