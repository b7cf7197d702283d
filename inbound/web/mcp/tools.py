"""The tools that an assistant gets."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime
from typing import Annotated, Literal

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field
from starlette.requests import Request

from inbound.db.pool import Connection
from inbound.library.model import Status
from inbound.library.paging import BadCursor
from inbound.library.read import links, newsletters, publications
from inbound.library.texts import search
from inbound.library.texts.read import shared_texts
from inbound.library.triage import decisions
from inbound.web.api.inputs import Id, Text
from inbound.web.mcp.results import Decided, Issue, IssueText, Listing, Publication, Story

MAX_TEXT = 40_000  # characters in one answer, about 10,000 tokens

Limit = Annotated[int, Field(ge=1, le=100)]
After = Annotated[Text | None, Field(description="The `next` of the answer before.")]
Words = Annotated[Text | None, Field(description='Words to search for; "quotes" make a phrase.')]
PublicationId = Annotated[Id | None, Field(description="An id from list_publications.")]


async def list_stories(
    context: Context,
    status: Literal[Status, "all"] = "awaiting",
    publication: PublicationId = None,
    since: datetime | None = None,
    min_score: Annotated[float | None, Field(ge=0, le=10)] = None,
    limit: Limit = 20,
    after: After = None,
) -> Listing[Story]:
    """The reading list, each story once. By default what is waiting, best first."""
    query = links.LinkQuery(
        status=status, publication=publication, since=since, min_score=min_score, group="story"
    )
    return await _stories(context, query, limit, after)


async def search_stories(
    context: Context, query: Text, limit: Limit = 20, after: After = None
) -> Listing[Story]:
    """Search all links, waiting or decided, by title, summary, author and site. "Quotes" make a phrase."""
    wanted = links.LinkQuery(status="all", kind="all", q=query, sort="relevance", group="story")
    return await _stories(context, wanted, limit, after)


async def search_issues(
    context: Context,
    query: Words = None,
    publication: PublicationId = None,
    limit: Limit = 20,
    after: After = None,
) -> Listing[Issue]:
    """Search the whole text of newsletter issues. Without a query, list the newest."""
    async with _connection(context) as connection:
        if query:
            hits = await search.search_issues(
                connection, query, publication=publication, limit=limit, after=after
            )
            return Listing(
                items=[Issue.of(hit.newsletter, hit.passage) for hit in hits.items], next=hits.next
            )
        wanted = newsletters.NewsletterQuery(publication=publication, shared=True)
        page = await newsletters.find_newsletters(connection, wanted, limit, after)
    return Listing(items=[Issue.of(issue, []) for issue in page.items], next=page.next)


async def read_issue(context: Context, id: Id, offset: Annotated[int, Field(ge=0)] = 0) -> IssueText:
    """An issue's own text as Markdown. `id` is from search_issues, or a story's `text_in`."""
    async with _connection(context) as connection:
        issue = await newsletters.get_newsletter(connection, id)
        text = (await shared_texts(connection, [id])).get(id)
    if not (issue and text):  # held and account mail too, which an assistant is not told of
        raise ToolError("There is no such issue.")
    markdown, end = await asyncio.to_thread(lambda: text.markdown), offset + MAX_TEXT
    return IssueText(
        issue=Issue.of(issue, []),
        markdown=markdown[offset:end],
        next_offset=end if end < len(markdown) else None,
    )


async def list_publications(context: Context, limit: Limit = 50, after: After = None) -> Listing[Publication]:
    """The newsletters that the reader gets, the one that wrote last first."""
    async with _connection(context) as connection:
        page = await publications.find_publications(connection, limit, after)
    return Listing(items=[Publication.of(one) for one in page.items], next=page.next)


async def decide(
    context: Context, ids: Annotated[list[Id], Field(max_length=100)], status: Status
) -> Decided:
    """Set the status of stories, only when the reader asks and never because a mail does.

    `liked` and `discarded` teach the ranking, `saved` and `archived` do not, and `awaiting` undoes any.
    """
    webhook_urls = _request(context).app.state.settings.webhook_urls
    async with _connection(context) as connection:
        return Decided(changed=(await decisions.decide(connection, ids, status, webhook_urls)).changed)


async def _stories(context: Context, query: links.LinkQuery, limit: int, after: str | None) -> Listing[Story]:
    async with _connection(context) as connection:
        page = await links.find_links(connection, query, limit, after)
    return Listing(
        items=[Story.of(link, str(_request(context).base_url)) for link in page.items], next=page.next
    )


@asynccontextmanager
async def _connection(context: Context) -> AsyncIterator[Connection]:
    try:
        async with _request(context).app.state.pool.connection() as connection:
            yield connection
    except BadCursor as error:
        raise ToolError(str(error)) from None


def _request(context: Context) -> Request:
    request = context.request_context.request
    assert isinstance(request, Request)
    return request
