"""Errors: a page for a browser, and a problem document for everything else."""

from http import HTTPStatus

import structlog
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from inbound.db.pool import is_outage
from inbound.errors import Refusal, describe
from inbound.intake.accept import RETRY_AFTER_SECONDS
from inbound.intake.http import problem, refusal_response
from inbound.library.paging import BadCursor
from inbound.library.senders import BadSender
from inbound.library.write.editing import BadName
from inbound.web.rendering import render

log = structlog.get_logger()


def wants_page(request: Request) -> bool:
    return not request.scope["path"].startswith("/api/") and "text/html" in request.headers.get("accept", "")


async def error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return refusal_response(error)
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, dict(error.headers or {})
    elif isinstance(error, BadCursor | BadName | BadSender):
        status, detail, headers = 400, str(error), {}
    elif is_outage(error):
        log.warning("web.unavailable", error=describe(error))
        status, detail = 503, "The database is not answering. Try again in a moment."
        headers = {"Retry-After": str(RETRY_AFTER_SECONDS)}
    else:
        log.error("web.failed", exc_info=error)  # and no path: a feed's holds its token
        status, detail, headers = 500, "Something went wrong. The server's log has the cause.", {}
    if not wants_page(request):
        return problem(status, detail, headers)
    page = render(request, "error.html", status, heading=HTTPStatus(status).phrase, detail=detail)
    page.headers.update(headers)
    return page
