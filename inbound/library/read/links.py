"""Reading links, each with its author, the newsletters that carried it and the reasons for its score."""

from collections.abc import Sequence
from typing import Any

from inbound.db.pool import Connection
from inbound.library.model import Carrier, LinkAuthor, StoredLink
from inbound.library.paging import PAGE_SIZE, Page
from inbound.library.read.listing import LinkQuery as LinkQuery
from inbound.library.read.listing import Sort as Sort
from inbound.library.read.listing import find_link_ids

MAX_CARRIERS = 10

_READ = """
    SELECT links.id, url, site, title, summary, kind, status, score, first_seen, last_seen, decided_at,
        (SELECT json_build_array(id, coalesce(byline, name), handle, domain)
         FROM authors WHERE id = author_id),
        {details}
    FROM unnest(%s::bigint[]) WITH ORDINALITY wanted (id, place) JOIN links USING (id) ORDER BY place"""
_DETAILS = f"""
    array(SELECT json_build_array(mail.id, subject, publication_id,
              (SELECT coalesce(name, address) FROM publications WHERE id = publication_id))
          FROM (SELECT newsletter_id FROM newsletter_links WHERE link_id = links.id
                ORDER BY newsletter_id DESC LIMIT {MAX_CARRIERS}) latest
          JOIN newsletters mail ON mail.id = newsletter_id ORDER BY received_at DESC, mail.id DESC),
    NULL"""


async def find_links(
    connection: Connection,
    query: LinkQuery,
    limit: int = PAGE_SIZE,
    after: str | None = None,
    brief: bool = False,
) -> Page[StoredLink]:
    """`brief` leaves out newsletters and reasons, which are most of the cost."""
    found = await find_link_ids(connection, query, limit, after)
    return Page(await links_by_id(connection, found.items, brief), found.next)


async def get_link(connection: Connection, link_id: int) -> StoredLink | None:
    return next(iter(await links_by_id(connection, [link_id])), None)


async def links_by_id(connection: Connection, ids: Sequence[int], brief: bool = False) -> list[StoredLink]:
    query = _READ.format(details="NULL, NULL" if brief else _DETAILS)
    cursor = await connection.execute(query, [list(ids)], prepare=False)
    return [_link(row) for row in await cursor.fetchall()]


def _link(row: tuple[Any, ...]) -> StoredLink:
    *columns, author, carriers, _ = row
    fields: list[Any] = [
        *columns,
        author and LinkAuthor(*author),
        [Carrier(*carrier) for carrier in carriers or ()],
        [],
    ]
    return StoredLink(*fields)
