"""The `withheld_links` table: the links of mail that is held, or that arrived muted."""

from collections.abc import Iterable, Sequence

from psycopg.rows import args_row

from inbound.db.pool import Connection
from inbound.db.rows import copy_rows
from inbound.library.write.model import Appearance


async def withhold(connection: Connection, appearances: Sequence[Appearance]) -> None:
    await copy_rows(
        connection,
        """COPY withheld_links (newsletter_id, position, url_hash, url, site, kind, title, summary, place,
               reading_minutes, author_id, byline, handle, author_key, author_domain, found_kind)
           FROM STDIN""",
        appearances,
    )


async def take_withheld(connection: Connection, newsletter_ids: Iterable[int]) -> list[Appearance]:
    cursor = connection.cursor(row_factory=args_row(Appearance))
    await cursor.execute(
        """DELETE FROM withheld_links WHERE newsletter_id = ANY(%s)
           RETURNING newsletter_id, position, url_hash, url, site, kind, title, summary, place,
                     reading_minutes, author_id, byline, handle, author_key, author_domain, found_kind""",
        [list(newsletter_ids)],
    )
    return sorted(await cursor.fetchall(), key=lambda one: (one.newsletter_id, one.position))
