"""Stored mail."""

import asyncio
from dataclasses import dataclass, fields
from datetime import UTC, datetime

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from inbound.db.pool import Connection
from inbound.library.model import Newsletter
from inbound.library.originals import original_of
from inbound.library.paging import Page, descending, page_in_memory
from inbound.library.read import newsletters
from inbound.library.read.search import Piece
from inbound.library.texts.read import shared_texts
from inbound.library.texts.search import Order, search_issues
from inbound.library.write import deleting
from inbound.library.write.release import release as release_held
from inbound.trust.model import Verdict
from inbound.web.api.endpoint import Api, found
from inbound.web.api.inputs import ById, Id, Paged, Text

api = Api()


class NewsletterFilters(Paged):
    verdict: Verdict | None = None
    publication: Id | None = None
    q: Text | None = Field(
        None, description='Words of the text, subject, sender or publication; "…" is a phrase.'
    )
    sort: Order = Field("date", description="Relevance applies to a search.")


@dataclass(frozen=True, slots=True)
class ListedNewsletter(Newsletter):
    passage: list[Piece]  # of its text, where a search matched


class Markdown(Response):
    media_type = "text/markdown; charset=utf-8"


class Original(Response):
    media_type = "message/rfc822"

    def __init__(self, raw: bytes, name: str) -> None:
        super().__init__(raw, headers={"Content-Disposition": f'attachment; filename="{name}.eml"'})


@api("GET", "/api/newsletters")
async def list_newsletters(
    request: Request, connection: Connection, given: NewsletterFilters
) -> Page[ListedNewsletter]:
    """List or search all mail, newest first. The read token's search finds no held or account mail."""
    if not (given.q or "").strip():
        query = newsletters.NewsletterQuery(
            given.verdict, given.publication, account=not request.state.read_only
        )
        page = await newsletters.find_newsletters(connection, query, given.limit, given.after)
        return Page([_listed(newsletter, []) for newsletter in page.items], page.next)
    hits = await search_issues(
        connection,
        given.q or "",
        order=given.sort,
        publication=given.publication,
        verdict=given.verdict,
        private=not request.state.read_only,
        limit=given.limit,
        after=given.after,
    )
    return Page([_listed(hit.newsletter, hit.passage) for hit in hits.items], hits.next)


def _listed(newsletter: Newsletter, passage: list[Piece]) -> ListedNewsletter:
    values = {field.name: getattr(newsletter, field.name) for field in fields(newsletter)}
    return ListedNewsletter(**values, passage=passage)


@api("GET", "/api/newsletters/{id}")
async def get_newsletter(request: Request, connection: Connection, given: ById) -> Newsletter:
    """Read one mail's sender, verdict and authentication."""
    newsletter = await newsletters.get_newsletter(connection, given.id)
    # Account mail would let the read token do more than read.
    is_hidden = newsletter and newsletter.account and request.state.read_only
    return found(None if is_hidden else newsletter, "newsletter")


@api("GET", "/api/newsletters/{id}/text")
async def get_text(request: Request, connection: Connection, given: ById) -> Markdown:
    """Read an issue's own text as Markdown. Only the owner gets that of held or account mail."""
    texts = await shared_texts(connection, [given.id], private=not request.state.read_only)
    text = found(texts.get(given.id), "newsletter")
    return Markdown(await asyncio.to_thread(lambda: text.markdown))


@api("GET", "/api/newsletters/{id}/original")
async def get_original(request: Request, connection: Connection, given: ById) -> Original:
    """Download a mail exactly as it came."""
    await get_newsletter(request, connection, given)
    return Original(found(await original_of(connection, given.id), "newsletter"), f"mail-{given.id}")


@api("POST", "/api/newsletters/{id}/release")
async def release(request: Request, connection: Connection, given: ById) -> Newsletter:
    """Let held mail through. Repeating this is harmless; mail that was never held gives 409."""
    await release_held(connection, given.id, request.app.state.settings.webhook_urls)
    newsletter = await get_newsletter(request, connection, given)
    if not newsletter.released_at:
        raise HTTPException(409, "id: this newsletter is not held.")
    return newsletter


@api("DELETE", "/api/newsletters/{id}")
async def delete_newsletter(connection: Connection, given: ById) -> None:
    """Delete a mail for good, with its original, its events and the links that only it brought."""
    found(await deleting.delete_newsletter(connection, given.id), "newsletter")


@api("DELETE", "/api/intakes/{id}")
async def delete_dead_letter(connection: Connection, given: ById) -> None:
    """Delete a dead letter for good."""
    found(await deleting.delete_dead_letter(connection, given.id), "dead letter")


@api("GET", "/api/confirmations")
async def list_confirmations(
    request: Request, connection: Connection, given: Paged
) -> Page[newsletters.Confirmation]:
    """List recent mail that probably asks for a click, with its links exactly as sent."""
    pending = await newsletters.confirmations(connection, datetime.now(UTC), limit=None)
    pending = [] if request.state.read_only else pending
    return page_in_memory(pending, given.limit, given.after, lambda item: descending(item.newsletter.id))
