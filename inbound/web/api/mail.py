"""Stored mail."""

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
from inbound.library.write import deleting
from inbound.library.write.release import release as release_held
from inbound.trust.model import Verdict
from inbound.web.api.endpoint import Api, found
from inbound.web.api.inputs import ById, Id, Paged, Text

api = Api()


class NewsletterFilters(Paged):
    verdict: Verdict | None = None
    publication: Id | None = None
    q: Text | None = Field(None, description="Words of the subject or sender.")


class Original(Response):
    media_type = "message/rfc822"

    def __init__(self, raw: bytes, name: str) -> None:
        super().__init__(raw, headers={"Content-Disposition": f'attachment; filename="{name}.eml"'})


@api("GET", "/api/newsletters")
async def list_newsletters(connection: Connection, given: NewsletterFilters) -> Page[Newsletter]:
    """List all mail, newest first."""
    query = newsletters.NewsletterQuery(given.verdict, given.publication, given.q)
    return await newsletters.find_newsletters(connection, query, given.limit, given.after)


@api("GET", "/api/newsletters/{id}")
async def get_newsletter(connection: Connection, given: ById) -> Newsletter:
    """Read one mail's sender, verdict and authentication."""
    return found(await newsletters.get_newsletter(connection, given.id), "newsletter")


@api("GET", "/api/newsletters/{id}/original")
async def get_original(connection: Connection, given: ById) -> Original:
    """Download a mail exactly as it came."""
    return Original(found(await original_of(connection, given.id), "newsletter"), f"mail-{given.id}")


@api("POST", "/api/newsletters/{id}/release")
async def release(request: Request, connection: Connection, given: ById) -> Newsletter:
    """Let held mail through. Repeating this is harmless; mail that was never held gives 409."""
    await release_held(connection, given.id, request.app.state.settings.webhook_urls)
    newsletter = await get_newsletter(connection, given)
    if not newsletter.released_at:
        raise HTTPException(409, "id: this newsletter is not held.")
    return newsletter


@api("DELETE", "/api/newsletters/{id}")
async def delete_newsletter(connection: Connection, given: ById) -> None:
    """Delete a mail for good, with its original, its events and the links that only it brought."""
    if not await deleting.delete_newsletter(connection, given.id):
        raise HTTPException(404, "id: there is no such newsletter.")


@api("DELETE", "/api/intakes/{id}")
async def delete_dead_letter(connection: Connection, given: ById) -> None:
    """Delete a dead letter for good."""
    if not await deleting.delete_dead_letter(connection, given.id):
        raise HTTPException(404, "id: there is no such dead letter.")


@api("GET", "/api/confirmations")
async def list_confirmations(connection: Connection, given: Paged) -> Page[newsletters.Confirmation]:
    """List recent mail that probably asks for a click, with its links exactly as sent."""
    pending = await newsletters.confirmations(connection, datetime.now(UTC), limit=None)
    return page_in_memory(pending, given.limit, given.after, lambda item: descending(item.newsletter.id))
