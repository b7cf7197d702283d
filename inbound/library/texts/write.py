"""Filling `newsletter_texts`. Its rows always cover one unbroken range of the stored mail."""

from dataclasses import dataclass

from psycopg.rows import class_row

from inbound.db.pool import Connection
from inbound.extract.issue.text import SharedText
from inbound.library.read.search import as_tsvector
from inbound.library.write.locks import lock_library
from inbound.library.write.model import READING_VERSION


@dataclass(frozen=True, slots=True)
class Unindexed:
    id: int
    heading: str  # its subject, sender and publication
    reader_addresses: list[str]
    outdated: bool  # an earlier release read it


async def next_unindexed(connection: Connection, limit: int) -> list[Unindexed]:
    """New mail first, then back through the old. Mail is stored under one lock, so ids commit in order."""
    cursor = connection.cursor(row_factory=class_row(Unindexed))
    await cursor.execute(
        """WITH indexed AS (SELECT min(newsletter_id) AS oldest, max(newsletter_id) AS newest
                            FROM newsletter_texts)
           SELECT id, reader_addresses, reading_version < %(version)s AS outdated,
                  concat_ws(' ', subject, sender_name, sender_address,
                            (SELECT name FROM publications WHERE id = publication_id)) AS heading
           FROM ((SELECT * FROM newsletters WHERE id > (SELECT newest FROM indexed)
                  ORDER BY id LIMIT %(limit)s)
                 UNION ALL
                 (SELECT * FROM newsletters WHERE id < coalesce((SELECT oldest FROM indexed), 9e18::bigint)
                  ORDER BY id DESC LIMIT %(limit)s)) mail
           LIMIT %(limit)s""",
        {"version": READING_VERSION, "limit": limit},
    )
    return await cursor.fetchall()


async def add_word_positions(connection: Connection, newsletter_id: int) -> None:
    """An earlier release indexed a link's words without their order, so no phrase finds them."""
    cursor = await connection.execute(
        """SELECT id, title, summary, site, byline, (SELECT handle FROM authors WHERE id = author_id)
           FROM links WHERE id IN (SELECT link_id FROM newsletter_links WHERE newsletter_id = %s)
             AND words = strip(words) ORDER BY id""",
        [newsletter_id],
    )
    words = [(as_tsvector(*texts), link_id) for link_id, *texts in await cursor.fetchall()]
    async with connection.transaction():
        await lock_library(connection)
        await cursor.executemany("UPDATE links SET words = %s WHERE id = %s AND words = strip(words)", words)


async def add_text(connection: Connection, newsletter_id: int, text: SharedText, spaced_terms: str) -> None:
    """Does nothing for a mail that was deleted meanwhile."""
    await connection.execute(
        """INSERT INTO newsletter_texts (newsletter_id, terms, html)
           SELECT id, %s, %s FROM newsletters WHERE id = %s FOR KEY SHARE
           ON CONFLICT DO NOTHING""",
        [spaced_terms, text.with_images, newsletter_id],
    )
