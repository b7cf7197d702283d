"""What the earlier pages of a ranked list showed.

Scores change between two pages, so no position in the order marks where a reader has got to. The next
page is instead the best of the links that no earlier page showed.
"""

import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta

from inbound.db.pool import Connection
from inbound.library.paging import BadCursor

KEPT_FOR = timedelta(days=7)


async def remember_page(connection: Connection, previous: str | None, ids: Sequence[int]) -> str:
    """Returns its token. Asking for one page again and again adds no rows."""
    token = hashlib.sha256(f"{previous}{sorted(ids)}".encode()).hexdigest()[:24]
    await connection.execute(
        """INSERT INTO shown_pages (token, previous, ids) VALUES (%s, %s, %b::bigint[])
           ON CONFLICT (token) DO UPDATE SET shown_at = now()""",
        [token, previous, list(ids)],
    )
    return token


async def shown_ids(connection: Connection, token: str) -> list[int]:
    cursor = await connection.execute(
        """WITH RECURSIVE pages AS (
               SELECT previous, ids FROM shown_pages WHERE token = %s
               UNION ALL
               SELECT earlier.previous, earlier.ids FROM shown_pages earlier
               JOIN pages ON token = pages.previous)
           SELECT previous, ids FROM pages""",
        [token],
        binary=True,
    )
    pages = await cursor.fetchall()
    if all(previous for previous, _ in pages):
        raise BadCursor("this cursor has expired. Start again from the first page.")
    return [link_id for _, ids in pages for link_id in ids]


async def forget_pages(connection: Connection, now: datetime) -> None:
    await connection.execute("DELETE FROM shown_pages WHERE shown_at < %s", [now - KEPT_FOR])
