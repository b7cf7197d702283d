"""Templates."""

from functools import cache

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse


def render(request: Request, template: str, status_code: int = 200, /, **context: object) -> HTMLResponse:
    csrf = getattr(request.state, "csrf", "")
    page = _templates().get_template(template).render(context, request=request, csrf=csrf)
    return HTMLResponse(page, status_code)


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(loader=jinja2.PackageLoader("inbound.web"), autoescape=True)
