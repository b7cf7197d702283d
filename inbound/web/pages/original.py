"""A mail as it was sent: cleaned for the frame that shows it, as a file, and its attachments."""

import asyncio
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from inbound.errors import PermanentFailure
from inbound.library.originals import original_of
from inbound.mail.model import Attachment, Mail
from inbound.mail.parse import attachments, parse_mail
from inbound.web.pages.mail import NO_SUCH_MAIL
from inbound.web.pages.parameters import path_id
from inbound.web.sanitise import content_policy, sanitised

LONGEST_FILE_NAME = 200


def as_file(content: bytes, name: str) -> Response:
    """Always a download of no known type: a sender's HTML or SVG must never open as a page of ours."""
    disposition = f"attachment; filename*=UTF-8''{quote(name[-LONGEST_FILE_NAME:], '', errors='replace')}"
    return Response(content, 200, {"Content-Disposition": disposition}, "application/octet-stream")


async def attachments_of(request: Request) -> list[Attachment]:
    try:
        return await asyncio.to_thread(attachments, await _raw(request))
    except PermanentFailure:
        return []


async def framed(request: Request) -> Response:
    remote_images = request.query_params.get("images") == "on"
    document = await asyncio.to_thread(_document, await _raw(request), remote_images)
    return HTMLResponse(document, headers={"Content-Security-Policy": content_policy(remote_images)})


async def download(request: Request) -> Response:
    return as_file(await _raw(request), f"mail-{path_id(request)}.eml")


async def attachment(request: Request) -> Response:
    found, number = await attachments_of(request), request.path_params["number"]
    if number >= len(found):
        raise HTTPException(404, "The mail has no such attachment.")
    return as_file(found[number].content, found[number].name or "attachment")


async def _raw(request: Request) -> bytes:
    async with request.app.state.pool.connection() as connection:
        raw = await original_of(connection, path_id(request))
    if raw is None:
        raise HTTPException(404, NO_SUCH_MAIL)
    return raw


def _document(raw: bytes, remote_images: bool) -> str:
    try:
        return sanitised(parse_mail(raw), remote_images)
    except PermanentFailure as failure:
        return sanitised(Mail(text=f"{failure} Choose Download .eml, under More, to read it."), remote_images)


routes = [
    Route("/mail/{id}/original", framed),
    Route("/mail/{id}/download", download),
    Route("/mail/{id}/attachments/{number:int}", attachment),
]
