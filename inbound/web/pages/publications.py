"""Publications, and the rules for their senders."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound.library.read.publications import find_publications
from inbound.library.senders import Rule, list_rules
from inbound.library.write.muting import set_rule
from inbound.web.api.inputs import Input
from inbound.web.forms import go_back, read_form
from inbound.web.pages.parameters import read
from inbound.web.rendering import render


class RuleChange(Input):
    sender: str
    rule: Rule | None = None


async def publications(request: Request) -> Response:
    async with request.app.state.pool.connection() as connection:
        page = await find_publications(connection, after=request.query_params.get("after"))
        rules = {found.sender: found.rule for found in await list_rules(connection)}
    return render(request, "publications.html", page=page, rules=rules)


async def change_rule(request: Request) -> Response:
    change = read(RuleChange, await read_form(request))
    async with request.app.state.pool.connection() as connection:
        await set_rule(connection, change.sender, change.rule)
    return await go_back(request, change.rule or "forget")


routes = [Route("/publications", publications), Route("/senders", change_rule, methods=["POST"])]
