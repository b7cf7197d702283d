"""Links, decisions, interests and authors."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request

from inbound.db.pool import Connection
from inbound.extract.model import Kind
from inbound.library import corrections
from inbound.library.model import Status, StoredLink
from inbound.library.paging import Page
from inbound.library.read import authors, links, listing
from inbound.library.triage import decisions, interests, stories
from inbound.web.api.endpoint import Api, found
from inbound.web.api.inputs import ById, Id, Input, Paged, Text

api = Api()

# A date, or a time without an offset, is in UTC.
Time = Annotated[datetime, AfterValidator(lambda time: time if time.tzinfo else time.replace(tzinfo=UTC))]
Phrases = Annotated[
    list[Annotated[Text, Field(max_length=interests.MAX_PHRASE_LENGTH)]],
    Field(max_length=interests.MAX_PHRASES),
]


class Filters(Input):
    status: Literal[Status, "all"] = "awaiting"
    kind: Literal[Kind, "all"] = "article"
    q: Text | None = Field(None, description="Words of the title, summary, author or site.")
    publication: Id | None = None
    author: Id | None = None
    newsletter: Id | None = None
    since: Time | None = Field(None, description="First seen at this time or later.")
    until: Time | None = Field(None, description="First seen before this time.")
    added_after: Time | None = Field(None, description="Entered the library after this time.")
    up_to: Id | None = Field(None, description="From a count: leaves out the links that came after it.")
    min_score: float | None = Field(None, ge=0, le=10)
    blocked: bool = Field(False, description="Only the waiting links that blocked phrases hide.")
    group: Literal["story"] | None = Field(None, description="One link for each story.")
    sort: links.Sort = Field("best", description="`best` is by score, with publications mixed.")

    def query(self) -> links.LinkQuery:
        return links.LinkQuery(**self.model_dump(include=set(Filters.model_fields)))


class LinkFilters(Filters, Paged):
    pass


class Decision(Input):
    status: Status
    seen: Status | None = Field(None, description="Change a link only if it still has this status.")


class Decisions(Decision):
    ids: list[Id] = Field(max_length=decisions.MAX_BULK)


class Correction(Input):
    kind: Kind


class NewInterests(Input):
    more: Phrases = Field(default_factory=list)
    less: Phrases = Field(default_factory=list)
    blocked: Phrases = Field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Undone:
    restored: list[decisions.Restored]


@api("GET", "/api/links")
async def list_links(connection: Connection, given: LinkFilters) -> Page[StoredLink]:
    """List links. By default the reading list: waiting articles, best first."""
    return await links.find_links(connection, given.query(), given.limit, given.after)


@api("GET", "/api/links/count")
async def count_links(connection: Connection, given: Filters) -> listing.Count:
    """Count the links of a list."""
    return await listing.count_links(connection, given.query())


@api("POST", "/api/links/archive")
async def archive_links(connection: Connection, given: Filters) -> decisions.Change:
    """Archive all the waiting links of a list."""
    return await decisions.archive_matching(connection, given.query())


@api("PUT", "/api/links/status")
async def set_statuses(request: Request, connection: Connection, body: Decisions) -> decisions.Change:
    """Decide on many links at once. Gives the ids of those that changed."""
    return await decisions.decide(connection, body.ids, body.status, _webhooks(request), body.seen)


@api("GET", "/api/links/{id}")
async def get_link(connection: Connection, given: ById) -> StoredLink:
    """Read one link."""
    return found(await links.get_link(connection, given.id), "link")


@api("PUT", "/api/links/{id}/status")
async def set_status(request: Request, connection: Connection, given: ById, body: Decision) -> StoredLink:
    """Decide on a link and its story, or put them back on the list with `awaiting`."""
    await decisions.decide(connection, [given.id], body.status, _webhooks(request), body.seen)
    link = await get_link(connection, given)
    if body.seen and link.status != body.status:
        raise HTTPException(409, f"seen: the link is {link.status} by now, so it was left alone.")
    return link


@api("PUT", "/api/links/{id}/kind")
async def set_kind(connection: Connection, given: ById, body: Correction) -> StoredLink:
    """Correct a link. That holds for its place and style in the publication's later issues."""
    await corrections.correct(connection, given.id, body.kind)
    return await get_link(connection, given)


@api("DELETE", "/api/links/{id}/kind")
async def forget_kind(connection: Connection, given: ById) -> StoredLink:
    """Undo a correction, and all that was learned from it."""
    await corrections.forget(connection, given.id)
    return await get_link(connection, given)


@api("POST", "/api/links/{id}/split")
async def split_link(connection: Connection, given: ById) -> StoredLink:
    """Take a link out of its story, for good."""
    await stories.split(connection, given.id)
    return await get_link(connection, given)


@api("POST", "/api/changes/{id}/undo")
async def undo_change(request: Request, connection: Connection, given: ById) -> Undone:
    """Put back what a change replaced, on the links that nothing has changed since."""
    return Undone(await decisions.undo(connection, given.id, _webhooks(request)))


@api("GET", "/api/interests")
async def get_interests(connection: Connection) -> interests.Interests:
    """Read the phrases that the reader wants more of, less of, and none of."""
    return await interests.read_interests(connection)


@api("PUT", "/api/interests")
async def set_interests(connection: Connection, body: NewInterests) -> interests.Interests:
    """Replace all three lists."""
    await interests.write_interests(connection, interests.Interests(**body.model_dump()))
    return await get_interests(connection)


@api("GET", "/api/authors")
async def list_authors(connection: Connection, given: Paged) -> Page[authors.AuthorRecord]:
    """List authors."""
    return await authors.find_authors(connection, given.limit, given.after)


@api("GET", "/api/authors/{id}")
async def get_author(connection: Connection, given: ById) -> authors.AuthorRecord:
    """Read one author."""
    return found(await authors.get_author(connection, given.id), "author")


def _webhooks(request: Request) -> tuple[str, ...]:
    return tuple(request.app.state.settings.webhook_urls)
