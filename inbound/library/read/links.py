"""Reading links, each with its author, its newsletters, the rest of its story and its reasons."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from typing import Any

from inbound.db.pool import Connection
from inbound.library.model import LinkAuthor, OtherLink, Source, StoredLink
from inbound.library.paging import MAX_PAGE_SIZE, PAGE_SIZE, Page
from inbound.library.read.filters import PRECEDENCE
from inbound.library.read.filters import LinkQuery as LinkQuery
from inbound.library.read.filters import Sort as Sort
from inbound.library.read.listing import find_link_ids, first_link_ids
from inbound.library.read.matching import LinkSearch, look_up
from inbound.library.read.reasons import with_reasons
from inbound.urls.shareable import shareable, shareable_text

MAX_SOURCES = 10
MAX_OTHERS = 20

_READ = """
    SELECT links.id, url, site, title, summary, kind, status, coalesce(value, score), first_seen, last_seen,
        decided_at, added_at, coalesce(story_id, links.id), text_in, reading_minutes,
        (SELECT json_build_array(id, byline, handle, domain)
         FROM authors WHERE id = author_id),
        {details}
    FROM unnest(%b::bigint[]) WITH ORDINALITY wanted (id, place) JOIN links USING (id)
    LEFT JOIN scores ON link_id = links.id AND status = 'awaiting' ORDER BY place"""
_DETAILS = f"""
    array(SELECT json_build_array(mail.id, subject, publication_id,
                                  (SELECT name FROM publications WHERE id = publication_id))
          FROM (SELECT newsletter_id FROM newsletter_links WHERE link_id = links.id
                ORDER BY newsletter_id DESC LIMIT {MAX_SOURCES}) latest
          JOIN newsletters mail ON mail.id = newsletter_id WHERE links.muted OR NOT mail.muted
          ORDER BY received_at DESC, mail.id DESC),
    array(SELECT json_build_array(id, url, site, title,
                                  (SELECT name FROM publications WHERE id = other.publication_ids[1]))
          FROM links other WHERE other.story_id = links.story_id AND other.id <> links.id AND NOT other.muted
          ORDER BY {PRECEDENCE} LIMIT {MAX_OTHERS})"""


async def find_links(
    connection: Connection,
    query: LinkQuery,
    limit: int = PAGE_SIZE,
    after: str | None = None,
    search: LinkSearch | None = None,
) -> Page[StoredLink]:
    """`search` is for a caller that has looked up the query's words already."""
    found = await find_link_ids(connection, query, search or await look_up(connection, query.q), limit, after)
    return Page(await links_by_id(connection, found.items), found.next)


async def first_links(connection: Connection, query: LinkQuery, limit: int) -> list[StoredLink]:
    return await links_by_id(connection, await first_link_ids(connection, query, limit))


async def every_link(
    connection: Connection, query: LinkQuery, limit: int | None = None, brief: bool = False
) -> AsyncIterator[StoredLink]:
    ids = await first_link_ids(connection, query, limit)
    for start in range(0, len(ids), MAX_PAGE_SIZE):
        for link in await links_by_id(connection, ids[start : start + MAX_PAGE_SIZE], brief):
            yield link


async def get_link(connection: Connection, link_id: int) -> StoredLink | None:
    return next(iter(await links_by_id(connection, [link_id])), None)


async def links_by_id(connection: Connection, ids: Sequence[int], brief: bool = False) -> list[StoredLink]:
    """`brief` leaves out newsletters, other links and reasons, which are most of the cost."""
    query = _READ.format(details="NULL, NULL" if brief else _DETAILS)
    cursor = await connection.execute(query, [list(ids)])
    links = [_link(row) for row in await cursor.fetchall()]
    return links if brief else await with_reasons(connection, links)


def shared(link: StoredLink) -> StoredLink:
    """As it may leave the library: with no secret or subscriber id in any address."""
    return replace(
        link,
        url=shareable(link.url),
        title=link.title and shareable_text(link.title),
        summary=link.summary and shareable_text(link.summary),
        others=[
            replace(other, url=shareable(other.url), title=other.title and shareable_text(other.title))
            for other in link.others
        ],
        reasons=[replace(reason, text=shareable_text(reason.text)) for reason in link.reasons],
    )


def _link(row: tuple[Any, ...]) -> StoredLink:
    *columns, author, sources, others = row
    fields: list[Any] = [
        *columns,
        author and LinkAuthor(*author),
        [Source(*source) for source in sources or ()],
        [OtherLink(*other) for other in others or ()],
        [],
    ]
    return StoredLink(*fields)
