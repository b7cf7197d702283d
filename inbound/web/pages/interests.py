"""What the reader wants more of, less of, and none of."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.library.read.listing import LinkQuery, count_links
from inbound.library.triage.interests import Interests, read_interests, write_interests
from inbound.web.api.links import NewInterests
from inbound.web.forms import go_back, read_form
from inbound.web.pages.frame import show
from inbound.web.pages.parameters import read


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
    return await go_back(request, "interests")


routes = [Route("/interests", form), Route("/interests", save, methods=["POST"])]
