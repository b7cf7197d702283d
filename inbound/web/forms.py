"""What a page's form sends, and the way back to the page."""

import re

from starlette.datastructures import URL, QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse

from inbound.errors import Refusal
from inbound.intake.request_body import read_body

MAX_FORM_BYTES = 64 * 1024


async def read_form(request: Request) -> QueryParams:
    return QueryParams(await read_posted(request))


async def read_posted(request: Request) -> bytes:
    """Kept with the request, because the guard reads it before the page does."""
    if not hasattr(request.state, "form"):
        try:
            request.state.form = await read_body(request.headers, request.stream(), MAX_FORM_BYTES)
        except Refusal:
            raise HTTPException(400, "The form was too large, or too slow to arrive.") from None
    return bytes(request.state.form)


def local_path(wanted: str) -> str:
    """Only a path of ours: a browser reads //host and /\\host as another site."""
    return wanted if re.fullmatch(r"/(?![/\\])[!-~]*", wanted) else "/"


async def way_back(request: Request) -> str:
    return local_path((await read_form(request)).get("back", ""))


async def go_back(request: Request, did: str) -> RedirectResponse:
    """Return to the page that the form names. `did` is one of the notices in pages/frame.py."""
    return RedirectResponse(URL(await way_back(request)).include_query_params(did=did), 303)
