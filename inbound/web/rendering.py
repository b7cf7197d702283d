"""Templates, and the wording of times and numbers in them."""

from contextvars import ContextVar
from datetime import UTC, datetime, tzinfo
from functools import cache
from urllib.parse import urlencode

import jinja2
from starlette.requests import Request
from starlette.responses import HTMLResponse

from inbound.text.numbers import counted
from inbound.web.assets import asset_url
from inbound.web.time_zone import zone_of

_UNITS = ((86400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))
# Not passed to the template, where an imported macro could not see it.
_zone: ContextVar[tzinfo] = ContextVar("zone", default=UTC)


def render(request: Request, template: str, status_code: int = 200, /, **context: object) -> HTMLResponse:
    @cache  # every form of a long list asks
    def here(path: str = "", /, **changes: object) -> str:
        """This address, or `path` with its parameters, with some of them changed and from the first page."""
        parameters = {**request.query_params, "after": None, "did": None, **changes}
        query = urlencode({name: value for name, value in parameters.items() if value})
        return f"{path or request.scope['path']}?{query}".removesuffix("?")

    _zone.set(zone_of(request))
    csrf = getattr(request.state, "csrf", "")
    page = _templates().get_template(template).render(context, request=request, csrf=csrf, here=here)
    return HTMLResponse(page, status_code)


def duration(seconds: float) -> str:
    size, unit = next((pair for pair in _UNITS if seconds >= pair[0]), _UNITS[-1])
    return counted(int(seconds // size), unit)


def local(moment: datetime) -> datetime:
    return moment.astimezone(_zone.get())


def ago(moment: datetime) -> str:
    now = datetime.now(UTC)
    seconds = (now - moment).total_seconds()
    if abs(seconds) < 60:
        return "just now"
    if 0 < seconds < 7 * 86400:
        return f"{duration(seconds)} ago"
    day = local(moment)
    return f"{day.day} {day:%b}" + (f" {day.year}" if day.year != local(now).year else "")


def web_link(url: str) -> str:
    """Escaping does nothing about a javascript: address."""
    return url if url.lstrip().lower().startswith(("http://", "https://", "mailto:")) else "#"


@cache
def _templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("inbound.web"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        function.__name__: function for function in (ago, counted, duration, local, web_link)
    }
    environment.globals["static"] = asset_url
    return environment
