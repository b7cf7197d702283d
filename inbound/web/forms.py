"""What a page's form sends."""

from starlette.datastructures import QueryParams
from starlette.requests import Request

from inbound.intake.http import read_body

MAX_FORM_BYTES = 64 * 1024


async def read_form(request: Request) -> QueryParams:
    """Kept with the request, because the guard reads it before the page does."""
    if not hasattr(request.state, "form"):
        request.state.form = await read_body(request.headers, request.stream(), MAX_FORM_BYTES)
    return QueryParams(request.state.form)
