"""The feeds' addresses."""

from xml.etree.ElementTree import Element, SubElement

from starlette.requests import Request
from starlette.responses import Response

from inbound.library.paging import Page, page_in_memory
from inbound.web.api.endpoint import Api
from inbound.web.api.inputs import Input, Paged, Text
from inbound.web.feeds import addresses
from inbound.web.feeds.addresses import NAMES, Feed
from inbound.web.feeds.atom import as_document

api = Api()


class ByFeed(Input):
    id: Text


class Opml(Response):
    media_type = "text/x-opml; charset=utf-8"


@api("GET", "/api/feeds")
async def list_feeds(request: Request, given: Paged) -> Page[Feed]:
    """List the Atom feeds. Each URL holds a token that reads only that feed."""
    return page_in_memory(await addresses.list_feeds(request), given.limit, given.after, _place)


@api("GET", "/api/feeds.opml")
async def get_feeds_as_opml(request: Request) -> Opml:
    """Download all feeds as OPML, which a feed reader imports."""
    opml = Element("opml", version="2.0")
    SubElement(SubElement(opml, "head"), "title").text = "inbound"
    body = SubElement(opml, "body")
    for feed in await addresses.list_feeds(request):
        SubElement(body, "outline", type="rss", text=feed.name, title=feed.name, xmlUrl=feed.url)
    return Opml(as_document(opml), headers={"Content-Disposition": 'attachment; filename="inbound.opml"'})


@api("POST", "/api/feeds/{id}/revoke")
async def revoke_feed(request: Request, given: ByFeed) -> Feed:
    """Make a feed's URL stop working, and give its new one."""
    return await addresses.revoke_feed(request, given.id)


def _place(feed: Feed) -> str:
    """The general feeds come first, and a new publication moves none."""
    return f"1{feed.publication_id:020}" if feed.publication_id else f"0{list(NAMES).index(feed.id)}"
