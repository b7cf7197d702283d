"""A mail as it was sent, cleaned for the frame that shows it."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from inbound.errors import PermanentFailure
from inbound.library.originals import original_of
from inbound.mail.model import Mail
from inbound.mail.parse import parse_mail
from inbound.web.pages.mail import NO_SUCH_MAIL
from inbound.web.pages.parameters import path_id
from inbound.web.sanitise import content_policy, sanitised


async def framed(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        raw = await original_of(connection, path_id(request))
    if raw is None:
        raise HTTPException(404, NO_SUCH_MAIL)
    remote_images = request.query_params.get("images") == "on"
    document = await asyncio.to_thread(_document, raw, remote_images)
    return HTMLResponse(document, headers={"Content-Security-Policy": content_policy(remote_images)})


def _document(raw: bytes, remote_images: bool) -> str:
    try:
        return sanitised(parse_mail(raw), remote_images)
    except PermanentFailure as failure:
        return sanitised(Mail(text=f"{failure} Download the .eml file to read it."), remote_images)


routes = [Route("/mail/{id}/original", framed)]
