"""Reading the publications. One whose mail is all held does not show."""

from dataclasses import dataclass
from datetime import datetime

from psycopg.rows import class_row

from inbound.db.pool import Connection
from inbound.library.paging import PAGE_SIZE, Page, page_of, read_cursor, read_time
from inbound.library.senders import Rule, rule_of


@dataclass(frozen=True, slots=True)
class Publication:
    id: int
    name: str
    address: str | None
    latest_address: str | None  # of its last issue that was not forwarded: the one to mute
    issues: int
    last_issue_at: datetime
    liked: int
    discarded: int
    like_rate: float | None  # None until one of its links is decided
    rule: Rule | None  # for the latest address
    unsubscribe_url: str | None


_ISSUES = "FROM newsletters WHERE publication_id = listed.id AND verdict <> 'held'"
_LISTED = f"""
    SELECT id, coalesce(name, address, substr(key, 6)) AS name, address, unsubscribe_url, last_issue_at
    FROM publications listed,
    LATERAL (SELECT received_at AS last_issue_at {_ISSUES} ORDER BY received_at DESC LIMIT 1) latest"""
_LATEST_ADDRESS = f"""SELECT coalesce(
    (SELECT sender_address {_ISSUES} AND NOT forwarded ORDER BY received_at DESC, id DESC LIMIT 1),
    address)"""
_ORDER = "ORDER BY last_issue_at DESC, id DESC"


async def find_publications(
    connection: Connection, limit: int = PAGE_SIZE, after: str | None = None
) -> Page[Publication]:
    """The one that wrote last comes first."""
    position = read_cursor(after, "publications", read_time) if after else ()
    condition = "(last_issue_at, id) < (%s, %s)" if after else "true"
    found = await _read(connection, f"{condition} {_ORDER} LIMIT %s", [*position, limit + 1])
    return page_of(found, limit, "publications", lambda last: (last.last_issue_at, last.id))


async def get_publication(connection: Connection, publication_id: int) -> Publication | None:
    return next(iter(await _read(connection, "id = %s", [publication_id])), None)


async def publication_names(connection: Connection) -> dict[int, str]:
    """All of them by id, in the order of the alphabet."""
    cursor = await connection.execute(f"SELECT id, name FROM ({_LISTED}) named ORDER BY lower(name), id")
    return dict(await cursor.fetchall())


async def _read(connection: Connection, condition: str, values: list[object]) -> list[Publication]:
    cursor = connection.cursor(row_factory=class_row(Publication))
    await cursor.execute(
        f"""SELECT listed.*, (SELECT count(*) {_ISSUES}) AS issues, latest_address,
                   {rule_of("latest_address")} AS rule,
                   coalesce(liked, 0) AS liked, coalesce(discarded + reviewed, 0) AS discarded,
                   liked::float8 / nullif(liked + discarded + reviewed, 0) AS like_rate
            FROM ({_LISTED} WHERE {condition}) listed LEFT JOIN tastes ON term = '#' || id,
                 LATERAL ({_LATEST_ADDRESS} OFFSET 0) latest (latest_address) {_ORDER}""",
        values,
        prepare=False,
    )
    return await cursor.fetchall()
