"""Bringing links up to date with their sources, after one has come, gone, or changed in trust."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from inbound.db.pool import Connection
from inbound.library.read.search import as_tsvector
from inbound.library.write.entries import entry_of, is_safer
from inbound.library.write.model import Appearance
from inbound.library.write.newsletters import mails_by_id

_LINKS_AT_ONCE = 2000

_SET_WORDS = """
    UPDATE links SET (source_id, url, site, kind, title, summary, author_id, byline, words)
                   = (%s, %s, %s, %s, %s, %s, %s, %s, %s) WHERE id = %s"""
_SET_URL = "UPDATE links SET url = %s WHERE id = %s"
_SET_FACTS = """
    UPDATE links SET (source_rank, muted, text_in, reading_minutes, publication_ids, first_seen, last_seen)
                   = (%s, %s, %s, %s, %s, %s, %s) WHERE id = %s"""


async def refresh_links(connection: Connection, link_ids: Iterable[int]) -> None:
    """The caller has locked the library. One that has no source left is deleted."""
    ids = sorted(link_ids)
    for start in range(0, len(ids), _LINKS_AT_ONCE):
        await _refresh(connection, ids[start : start + _LINKS_AT_ONCE])


def search_words(shown: Appearance) -> str:
    return as_tsvector(shown.title, shown.summary, shown.site, shown.byline, shown.handle)


async def _refresh(connection: Connection, link_ids: Sequence[int]) -> None:
    sources = await _sources(connection, link_ids)
    mails = await mails_by_id(connection, {one.newsletter_id for said in sources.values() for one in said})
    await connection.execute("DELETE FROM links WHERE id = ANY(%s)", [list(set(link_ids) - set(sources))])
    cursor = await connection.execute(
        """SELECT id, status, (SELECT kind FROM corrections WHERE link_id = id),
                  source_id, url, site, kind, title, summary, author_id, byline
           FROM links WHERE id = ANY(%s)""",
        [link_ids],
    )
    words, urls, facts = [], [], []
    for link_id, status, corrected, *stored in await cursor.fetchall():
        source_id, url = stored[:2]
        one, *its_facts = entry_of(sources[link_id], mails)
        facts.append((*its_facts, link_id))
        shown = [
            one.newsletter_id,
            one.url,
            one.site,
            corrected or one.kind,
            one.title,
            one.summary,
            one.author_id,
            one.byline,
        ]
        # A decided link keeps the words that the reader saw, unless their mail is deleted.
        if status != "awaiting" and any(other.newsletter_id == source_id for other in sources[link_id]):
            if is_safer(one.url, url):
                urls.append((one.url, link_id))
        elif shown != stored:
            words.append((*shown, search_words(one), link_id))
    await cursor.executemany(_SET_WORDS, words)
    await cursor.executemany(_SET_URL, urls)
    await cursor.executemany(_SET_FACTS, facts)


async def _sources(connection: Connection, link_ids: Sequence[int]) -> dict[int, list[Appearance]]:
    cursor = await connection.execute(
        """SELECT link_id, newsletter_id, position, ''::bytea, url, site, kind, title, summary, place,
                  reading_minutes, author_id, byline, (SELECT handle FROM authors WHERE id = author_id)
           FROM newsletter_links WHERE link_id = ANY(%s) ORDER BY link_id, newsletter_id""",
        [link_ids],
    )
    sources = defaultdict(list)
    for link_id, *appearance in await cursor.fetchall():
        sources[link_id].append(Appearance(*appearance))
    return sources
