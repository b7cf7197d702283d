"""Reading the authors, each with the reader's record on them."""

from dataclasses import dataclass

from psycopg.rows import class_row

from inbound.db.pool import Connection
from inbound.library.paging import PAGE_SIZE, Page, page_of, read_cursor


@dataclass(frozen=True, slots=True)
class AuthorRecord:
    id: int
    name: str | None
    handle: str | None
    domain: str | None
    links: int
    liked: int
    discarded: int


async def find_authors(
    connection: Connection, limit: int = PAGE_SIZE, after: str | None = None
) -> Page[AuthorRecord]:
    last_id = read_cursor(after, "authors", str)[1] if after else -1
    found = await _read(connection, "id > %s ORDER BY id LIMIT %s", [last_id, limit + 1])
    return page_of(found, limit, "authors", lambda author: ("", author.id))


async def get_author(connection: Connection, author_id: int) -> AuthorRecord | None:
    return next(iter(await _read(connection, "id = %s", [author_id])), None)


async def _read(connection: Connection, condition: str, values: list[int]) -> list[AuthorRecord]:
    cursor = connection.cursor(row_factory=class_row(AuthorRecord))
    await cursor.execute(
        f"""SELECT * FROM (SELECT id, name, handle, domain FROM authors WHERE {condition}) listed, LATERAL (
                SELECT count(*) AS links, count(*) FILTER (WHERE status = 'liked') AS liked,
                       count(*) FILTER (WHERE starts_with(status, 'discarded')) AS discarded
                FROM links WHERE author_id = listed.id) record ORDER BY id""",
        values,
    )
    return await cursor.fetchall()
