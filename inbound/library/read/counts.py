"""The size of the library."""

from dataclasses import dataclass
from typing import get_args

from inbound.db.pool import Connection
from inbound.library.model import Status


@dataclass(frozen=True, slots=True)
class Counts:
    newsletters: int
    publications: int
    authors: int
    links: int
    links_by_status: dict[str, int]


async def count_library(connection: Connection) -> Counts:
    # Nearly all links are archived, and counting every link is quicker than picking those out.
    statuses = [status for status in get_args(Status) if status != "archived"]
    cursor = await connection.execute(
        """SELECT (SELECT count(*) FROM newsletters), (SELECT count(address) FROM publications),
                  (SELECT count(*) FROM authors),
                  (SELECT count(*) FROM links)
                  - (SELECT count(*) FROM links WHERE status = 'awaiting' AND muted),
                  array(SELECT (SELECT count(*) FROM links
                                WHERE status = wanted AND NOT (muted AND status = 'awaiting'))
                        FROM unnest(%s::text[]) wanted)""",
        [statuses],
    )
    [(newsletters, publications, authors, links, counts)] = await cursor.fetchall()
    by_status = dict(zip(statuses, counts, strict=True)) | {"archived": links - sum(counts)}
    return Counts(newsletters, publications, authors, links, by_status)
