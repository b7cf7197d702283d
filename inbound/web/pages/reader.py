"""One mail: its own text in our type, its links, or its original."""

import asyncio
from typing import Literal

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.library.read.links import get_link, links_by_id
from inbound.library.read.newsletters import get_newsletter, link_ids_of
from inbound.library.read.publications import get_profile
from inbound.library.texts.read import text_of
from inbound.web.api.inputs import Input
from inbound.web.guard import POLICY
from inbound.web.pages.frame import show
from inbound.web.pages.mail import NO_SUCH_MAIL, waiting_confirmations
from inbound.web.pages.original import attachments_of
from inbound.web.pages.parameters import path_id, read
from inbound.web.sanitise import SANDBOX


class Wishes(Input):
    view: Literal["text", "links", "original"] | None = None
    images: Literal["on", "off"] | None = None


async def reader(request: Request) -> Response:
    wishes, parser = read(Wishes, request.query_params), request.app.state.settings.html_parser
    async with request.app.state.pool.connection() as connection:
        mail = await get_newsletter(connection, path_id(request))
        if mail is None:
            raise HTTPException(404, NO_SUCH_MAIL)
        # Account mail is there for its button or its code, which a reading text may leave out.
        view = wishes.view or ("original" if mail.account else "text")
        is_doubtful = mail.verdict != "accepted"
        text = await text_of(connection, mail.id, parser) if view == "text" or is_doubtful else None
        publication = await get_profile(connection, mail.publication_id) if mail.publication_id else None
        entry = await get_link(connection, mail.entry_id) if mail.entry_id else None
        link_ids = [one for one in await link_ids_of(connection, [mail.id]) if one != mail.entry_id]
        links = await links_by_id(connection, link_ids) if view == "links" else []
        own = [found for found in await waiting_confirmations(connection) if found.newsletter.id == mail.id]
    # Doubtful mail may only claim to be of the publication, so it gets none of its permissions.
    by_default = bool(publication and publication.remote_images) and not is_doubtful
    images = wishes.images == "on" if wishes.images else by_default
    response = await show(
        request,
        "reader.html",
        mail=mail,
        view=view,
        text=text,
        body=await asyncio.to_thread(text.html, images) if text and view == "text" else "",
        hidden=await asyncio.to_thread(lambda: text.hidden_text) if text and is_doubtful else [],
        links=links,
        link_count=len(link_ids),
        entry=entry,
        publication=publication,
        attachments=await attachments_of(request),
        confirmations=own,
        images=images,
        sandbox=SANDBOX,
    )
    if images and view == "text":
        response.headers["Content-Security-Policy"] = POLICY.decode().replace(
            "img-src", "img-src http: https:"
        )
    return response


routes = [Route("/mail/{id}", reader)]
