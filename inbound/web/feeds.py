"""Atom feeds. Each has a token of its own, which reads that feed and nothing else."""

import hashlib
import re
import uuid
from dataclasses import dataclass
from html import escape

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inbound import tokens
from inbound.db.pool import Connection
from inbound.library.feeds import generations, revoke
from inbound.library.model import StoredLink
from inbound.library.read.links import LinkQuery, find_links
from inbound.library.read.newsletters import NewsletterQuery, articles_of, find_newsletters
from inbound.library.read.publications import get_publication, publication_names
from inbound.web.access import sign
from inbound.web.atom import Entry, atom_feed

MAX_LINKS = 50
MAX_ISSUES = 20
MAX_LINKS_PER_ISSUE = 50

_LINK_FEEDS = {
    "top": ("Top links", LinkQuery()),
    "liked": ("Liked links", LinkQuery(status="liked", kind="all", sort="decided")),
}
_PUBLICATION = re.compile(r"publication-([1-9][0-9]{0,17})")


@dataclass(frozen=True, slots=True)
class Feed:
    id: str
    name: str
    url: str
    publication_id: int | None


async def list_feeds(request: Request) -> list[Feed]:
    async with request.app.state.pool.connection() as connection:
        revoked, publications = await generations(connection), await publication_names(connection)
    named: list[tuple[str, str, int | None]] = [(feed, name, None) for feed, (name, _) in _LINK_FEEDS.items()]
    named += [(f"publication-{number}", name, number) for number, name in publications.items()]
    secret, base = request.app.state.api_token, request.base_url
    return [
        Feed(feed, name, f"{base}feeds/{feed}.atom?token={_token(secret, feed, revoked)}", publication_id)
        for feed, name, publication_id in named
    ]


async def revoke_feed(request: Request, feed_id: str) -> Feed:
    """The old address stops working at once. Returns the feed with its new one."""
    async with request.app.state.pool.connection() as connection:
        await _name(connection, feed_id)
        await revoke(connection, feed_id)
    return next(feed for feed in await list_feeds(request) if feed.id == feed_id)


async def serve_feed(request: Request) -> Response:
    feed_id, base = request.path_params["feed_id"], str(request.base_url)
    async with request.app.state.pool.connection() as connection:
        token = _token(request.app.state.api_token, feed_id, await generations(connection))
        if not tokens.is_among(request.query_params.get("token", ""), [token]):
            raise HTTPException(403, "token: missing, wrong or revoked. GET /api/feeds has the address.")
        name = await _name(connection, feed_id)
        if match := _PUBLICATION.fullmatch(feed_id):
            entries = await _issues(connection, int(match[1]), base)
        else:
            page = await find_links(connection, _LINK_FEEDS[feed_id][1], MAX_LINKS)
            entries = [_link_entry(link) for link in page.items]
    body = atom_feed(_urn(f"inbound:feed:{feed_id}"), name, base, str(request.url), entries)
    # No Last-Modified: a decision changes which entries a feed has, and none of their dates.
    headers = {"ETag": f'"{hashlib.sha256(body).hexdigest()[:32]}"', "Cache-Control": "private, no-cache"}
    if headers["ETag"] in (known := request.headers.get("if-none-match", "")) or known == "*":
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers, media_type="application/atom+xml; charset=utf-8")


def _token(secret: str, feed_id: str, revoked: dict[str, int]) -> str:
    return sign(secret, "feed", f"{feed_id}:{revoked.get(feed_id, 0)}")


async def _name(connection: Connection, feed_id: str) -> str:
    if feed_id in _LINK_FEEDS:
        return _LINK_FEEDS[feed_id][0]
    match = _PUBLICATION.fullmatch(feed_id)
    if match and (publication := await get_publication(connection, int(match[1]))):
        return publication.name
    raise HTTPException(404, "id: there is no such feed.")


def _link_entry(link: StoredLink) -> Entry:
    return Entry(
        id=_urn(link.url),
        title=link.title or link.url,
        url=link.url,
        updated=link.decided_at or link.first_seen,
        author=(link.author and (link.author.name or link.author.handle)) or link.site,
        html=f"<p>{escape(link.summary)}</p>" if link.summary else "",
    )


async def _issues(connection: Connection, publication_id: int, base: str) -> list[Entry]:
    query = NewsletterQuery(publication=publication_id, shared=True)
    issues = (await find_newsletters(connection, query, MAX_ISSUES)).items
    articles = await articles_of(connection, [issue.id for issue in issues], MAX_LINKS_PER_ISSUE)
    return [
        Entry(
            id=_urn(f"inbound:newsletter:{issue.id}:{issue.received_at.isoformat()}"),
            title=issue.subject or "(no subject)",
            url=f"{base}mail/{issue.id}",
            updated=issue.received_at,
            author=issue.sender_name or issue.sender_address,
            html="".join(
                f'<p><a href="{escape(link.url)}">{escape(link.title or link.url)}</a>'
                f"<br>{escape(link.summary or '')}</p>"
                for link in articles
                if link.newsletter_id == issue.id
            ),
        )
        for issue in issues
    ]


def _urn(name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, name).urn


routes = [Route("/feeds/{feed_id}.atom", serve_feed)]
