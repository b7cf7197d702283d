"""Publications, sender rules and feeds."""

from starlette.exceptions import HTTPException
from starlette.requests import Request

from inbound.db.pool import Connection
from inbound.library import senders
from inbound.library.paging import Page, page_in_memory
from inbound.library.read import publications
from inbound.library.write import muting
from inbound.web import feeds
from inbound.web.api.endpoint import Api, found
from inbound.web.api.inputs import ById, Input, Paged, Text

api = Api()


class BySender(Input):
    sender: Text


class NewRule(Input):
    rule: senders.Rule


class ByFeed(Input):
    id: Text


@api("GET", "/api/publications")
async def list_publications(connection: Connection, given: Paged) -> Page[publications.Publication]:
    """List publications, the one that wrote last first."""
    return await publications.find_publications(connection, given.limit, given.after)


@api("GET", "/api/publications/{id}")
async def get_publication(connection: Connection, given: ById) -> publications.Publication:
    """Read one publication."""
    return found(await publications.get_publication(connection, given.id), "publication")


@api("GET", "/api/senders")
async def list_rules(connection: Connection, given: Paged) -> Page[senders.SenderRule]:
    """List sender rules."""
    rules = await senders.list_rules(connection)
    return page_in_memory(rules, given.limit, given.after, lambda rule: rule.sender)


@api("PUT", "/api/senders/{sender:path}")
async def set_rule(connection: Connection, given: BySender, body: NewRule) -> senders.SenderRule:
    """Allow or mute an address or an @domain."""
    await muting.set_rule(connection, given.sender, body.rule)
    return senders.SenderRule(senders.normal_sender(given.sender), body.rule)


@api("DELETE", "/api/senders/{sender:path}")
async def forget_rule(connection: Connection, given: BySender) -> None:
    """Forget a rule. If it muted the sender, their links come back."""
    if not await muting.set_rule(connection, given.sender, None):
        raise HTTPException(404, "sender: there is no rule for it.")


@api("GET", "/api/feeds")
async def list_feeds(request: Request, given: Paged) -> Page[feeds.Feed]:
    """List the Atom feeds. Each URL holds a token that reads only that feed."""
    listed = await feeds.list_feeds(request)
    return page_in_memory(
        listed, given.limit, given.after, lambda feed: f"{feed.publication_id or 0:020}{feed.id != 'top'}"
    )


@api("POST", "/api/feeds/{id}/revoke")
async def revoke_feed(request: Request, given: ByFeed) -> feeds.Feed:
    """Make a feed's URL stop working, and give its new one."""
    return await feeds.revoke_feed(request, given.id)
