"""Links, decisions and authors."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from inbound.db.pool import Connection
from inbound.extract.model import Kind
from inbound.library.model import Status, StoredLink
from inbound.library.paging import Page
from inbound.library.read import authors, links
from inbound.library.triage import decisions
from inbound.web.api.endpoint import Api, found
from inbound.web.api.inputs import ById, Id, Input, Paged, Text

api = Api()


class LinkFilters(Paged):
    status: Literal[Status, "all"] = "awaiting"
    kind: Literal[Kind, "all"] = "article"
    q: Text | None = Field(None, description="Words of the title, summary, author or site.")
    publication: Id | None = None
    author: Id | None = None
    newsletter: Id | None = None
    sort: links.Sort = "score"


class Decision(Input):
    status: Status


class Decisions(Decision):
    ids: list[Id] = Field(max_length=decisions.MAX_BULK)


@dataclass(frozen=True, slots=True)
class Changed:
    changed: list[int]


@api("GET", "/api/links")
async def list_links(connection: Connection, given: LinkFilters) -> Page[StoredLink]:
    """List links. By default the reading list: waiting articles, best first."""
    query = links.LinkQuery(**given.model_dump(exclude=set(Paged.model_fields)))
    return await links.find_links(connection, query, given.limit, given.after)


@api("PUT", "/api/links/status")
async def set_statuses(connection: Connection, body: Decisions) -> Changed:
    """Decide on many links at once. Gives the ids of those that changed."""
    return Changed(sorted(await decisions.set_status(connection, body.ids, body.status)))


@api("GET", "/api/links/{id}")
async def get_link(connection: Connection, given: ById) -> StoredLink:
    """Read one link."""
    return found(await links.get_link(connection, given.id), "link")


@api("PUT", "/api/links/{id}/status")
async def set_status(connection: Connection, given: ById, body: Decision) -> StoredLink:
    """Like or discard a link, or undo that with `awaiting`."""
    await decisions.set_status(connection, [given.id], body.status)
    return await get_link(connection, given)


@api("GET", "/api/authors")
async def list_authors(connection: Connection, given: Paged) -> Page[authors.AuthorRecord]:
    """List authors."""
    return await authors.find_authors(connection, given.limit, given.after)


@api("GET", "/api/authors/{id}")
async def get_author(connection: Connection, given: ById) -> authors.AuthorRecord:
    """Read one author."""
    return found(await authors.get_author(connection, given.id), "author")
