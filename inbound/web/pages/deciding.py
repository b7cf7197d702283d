"""What the list's script asks for. Each answer says how the link stands now, and how to undo the change."""

from collections.abc import Sequence

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from inbound.db.pool import Connection
from inbound.extract.model import Kind
from inbound.library import corrections
from inbound.library.model import Status, StoredLink
from inbound.library.read.links import get_link, links_by_id
from inbound.library.triage import decisions, stories
from inbound.web.api.inputs import ById, Id, Input
from inbound.web.pages.parameters import path_id, read_json
from inbound.web.rendering import render


class Decision(ById):
    seen: Status
    status: Status


class Undoing(Input):
    id: Id | None = None  # None after Archive many
    change: Id


class Correction(ById):
    kind: Kind | None  # None forgets the correction


class Split(ById):
    other: Id  # the link that leaves the entry


class Links(Input):
    ids: list[Id] = Field(max_length=5000)


async def decide(request: Request) -> Response:
    given, webhooks = await read_json(Decision, request), request.app.state.settings.webhook_urls
    async with request.app.state.pool.connection() as connection:
        change = await decisions.decide(connection, [given.id], given.status, webhooks, given.seen)
        back = ("/undo", Undoing(id=given.id, change=change.undo)) if change.undo else None
        return await _outcome(connection, given.id, bool(change.changed), back)


async def undo(request: Request) -> Response:
    given = await read_json(Undoing, request)
    async with request.app.state.pool.connection() as connection:
        restored = await decisions.undo(connection, given.change, request.app.state.settings.webhook_urls)
        return await _outcome(connection, given.id, bool(restored))


async def correct(request: Request) -> Response:
    given = await read_json(Correction, request)
    async with request.app.state.pool.connection() as connection:
        before = Correction(id=given.id, kind=await corrections.correction_of(connection, given.id))
        if given.kind:
            changed = await corrections.correct(connection, given.id, given.kind)
        else:
            changed = await corrections.forget(connection, given.id)
        return await _outcome(connection, given.id, bool(changed), ("/correct", before), others=changed[1:])


async def split(request: Request) -> Response:
    given = await read_json(Split, request)
    async with request.app.state.pool.connection() as connection:
        changed = await stories.split(connection, given.other)
        return await _outcome(connection, given.id, changed, ("/rejoin", given))


async def rejoin(request: Request) -> Response:
    given = await read_json(Split, request)
    async with request.app.state.pool.connection() as connection:
        return await _outcome(connection, given.id, await stories.rejoin(connection, given.id, given.other))


async def states(request: Request) -> Response:
    given = await read_json(Links, request)
    async with request.app.state.pool.connection() as connection:
        return JSONResponse([_state(link) for link in await links_by_id(connection, given.ids, brief=True)])


async def entry(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        link = await get_link(connection, path_id(request))
    if link is None:
        raise HTTPException(404, "There is no such story.")
    return render(request, "entry.html", link=link)


async def _outcome(
    connection: Connection,
    link_id: int | None,
    changed: bool,
    back: tuple[str, Input] | None = None,
    others: Sequence[int] = (),
) -> Response:
    """`others` are the links that changed with it."""
    found = await links_by_id(connection, [link_id, *others], brief=True) if link_id else []
    states = {link.id: _state(link) for link in found}
    own = states.pop(link_id, None) if link_id else None
    undoing = back and {"url": back[0], "body": back[1].model_dump()}
    return JSONResponse({"changed": changed, "link": own, "others": list(states.values()), "undo": undoing})


def _state(link: StoredLink) -> dict[str, object]:
    return {"id": link.id, "status": link.status, "kind": link.kind}


routes = [
    Route("/decide", decide, methods=["POST"]),
    Route("/undo", undo, methods=["POST"]),
    Route("/correct", correct, methods=["POST"]),
    Route("/split", split, methods=["POST"]),
    Route("/rejoin", rejoin, methods=["POST"]),
    Route("/states", states, methods=["POST"]),
    Route("/entry/{id}", entry),
]
