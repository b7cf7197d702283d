"""Publications, each one's issues, and the rules for their senders."""

import asyncio
from typing import Literal

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from inbound.library.paging import Page
from inbound.library.read import publications
from inbound.library.read.newsletters import NewsletterQuery, find_newsletters
from inbound.library.senders import Rule, list_rules
from inbound.library.write import editing, muting
from inbound.library.write.deleting import delete_publication
from inbound.web.api.inputs import Id, Input, Text
from inbound.web.forms import go_back, read_form
from inbound.web.pages.frame import frame_of
from inbound.web.pages.parameters import path_id, read
from inbound.web.rendering import render

NO_SUCH_PUBLICATION = "There is no such publication."


class RuleChange(Input):
    sender: str
    rule: Literal[Rule, "unmute"] | None = None


class Switch(Input):
    wanted: bool


class Naming(Input):
    name: Text = Field(pattern=r"\S")


class Merging(Input):
    into: Id


async def listing(request: Request) -> Response:
    page, surroundings = await asyncio.gather(_page(request), _surroundings(request))
    return render(request, "publications.html", page=page, **surroundings)


async def one(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        publication = await publications.get_publication(connection, path_id(request))
        if publication is None:
            raise HTTPException(404, NO_SUCH_PUBLICATION)
        issues = NewsletterQuery(publication=publication.id, account=False)
        page = await find_newsletters(connection, issues, after=request.query_params.get("after"))
        others = await publications.publication_names(connection)
    others.pop(publication.id, None)
    context = await _surroundings(request)
    return render(request, "publication.html", publication=publication, page=page, others=others, **context)


async def mute(request: Request) -> Response:
    wanted = read(Switch, await read_form(request)).wanted
    async with request.app.state.pool.connection() as connection:
        _need(await muting.set_muted(connection, path_id(request), wanted))
    return await go_back(request, "mute" if wanted else "unmute")


async def remember_images(request: Request) -> Response:
    wanted = read(Switch, await read_form(request)).wanted
    async with request.app.state.pool.connection() as connection:
        _need(await editing.set_remote_images(connection, path_id(request), wanted))
    return await go_back(request, "images-on" if wanted else "images-off")


async def rename(request: Request) -> Response:
    name = read(Naming, await read_form(request)).name
    async with request.app.state.pool.connection() as connection:
        _need(await editing.rename(connection, path_id(request), name.strip()))
    return await go_back(request, "rename")


async def merge(request: Request) -> Response:
    into = read(Merging, await read_form(request)).into
    async with request.app.state.pool.connection() as connection:
        _need(await editing.merge(connection, path_id(request), into))
    return RedirectResponse(f"/publications/{into}?did=merge", 303)


async def delete(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        is_deleted = await delete_publication(connection, path_id(request))
    return await go_back(request, "delete" if is_deleted else "nothing")


async def change_rule(request: Request) -> Response:
    change = read(RuleChange, await read_form(request))
    async with request.app.state.pool.connection() as connection:
        if change.rule == "unmute":
            is_changed = await muting.unmute_sender(connection, change.sender)
        else:
            is_changed = await muting.set_rule(connection, change.sender, change.rule)
    return await go_back(request, (change.rule or "forget") if is_changed else "nothing")


async def _page(request: Request) -> Page[publications.Publication]:
    async with request.app.state.pool.connection() as connection:
        return await publications.find_publications(connection, after=request.query_params.get("after"))


async def _surroundings(request: Request) -> dict[str, object]:
    async with request.app.state.pool.connection() as connection:
        rules = await list_rules(connection)
    allowed = {found.sender for found in rules if found.rule == "allow"}
    return await frame_of(request) | {"rules": rules, "allowed": allowed}


def _need(is_found: bool) -> None:
    if not is_found:
        raise HTTPException(404, NO_SUCH_PUBLICATION)


routes = [
    Route("/publications", listing),
    Route("/publications/{id}", one),
    Route("/publications/{id}/mute", mute, methods=["POST"]),
    Route("/publications/{id}/images", remember_images, methods=["POST"]),
    Route("/publications/{id}/rename", rename, methods=["POST"]),
    Route("/publications/{id}/merge", merge, methods=["POST"]),
    Route("/publications/{id}/delete", delete, methods=["POST"]),
    Route("/senders", change_rule, methods=["POST"]),
]
