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
    cursor = await connection.execute(
        """SELECT (SELECT count(*) FROM newsletters), (SELECT count(address) FROM publications),
                  (SELECT count(*) FROM authors),
                  array(SELECT (SELECT count(*) FROM links
                                WHERE status = wanted AND NOT (muted AND status = 'awaiting'))
                        FROM unnest(%s::text[]) wanted)""",
        [list(get_args(Status))],
    )
    [(newsletters, publications, authors, links)] = await cursor.fetchall()
    return Counts(
        newsletters, publications, authors, sum(links), dict(zip(get_args(Status), links, strict=True))
    )
