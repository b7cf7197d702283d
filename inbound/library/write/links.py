"""Adding what mails say of links: the tables `links`, `newsletter_links`, `authors` and `link_authors`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from psycopg.rows import args_row

from inbound.db.pool import Connection
from inbound.db.rows import columns, copy_rows, draw_ids, id_array
from inbound.library.write.entries import Entry, entry_of, is_headlined, is_safer, rank
from inbound.library.write.model import Appearance, StoredMail
from inbound.library.write.publications.own_text import keep_issues_apart
from inbound.library.write.refresh import refresh_links, search_words


class _KnownLink(NamedTuple):
    id: int
    url_hash: bytes
    url: str
    kind: str
    source_rank: int
    source_id: int | None

    def may_change(self, appearance: Appearance, mail: StoredMail) -> bool:
        return (
            (rank(appearance, mail), -mail.id) > (self.source_rank, -(self.source_id or 0))
            or appearance.reading_minutes is not None
            or is_safer(appearance.url, self.url)
            or (self.kind != "article" and is_headlined(appearance, mail))
        )


async def add_links(
    connection: Connection, appearances: Sequence[Appearance], mails: Mapping[int, StoredMail]
) -> list[int]:
    """The caller has locked the library. Returns the id of each appearance's link."""
    if not appearances:
        return []
    appearances = await keep_issues_apart(connection, appearances, mails)
    known = await _known_links(connection, list({one.url_hash for one in appearances}))
    again, new = [], defaultdict(list)
    for one in appearances:
        if one.url_hash in known:
            again.append((known[one.url_hash], one, mails[one.newsletter_id]))
        else:
            new[one.url_hash].append(one)
    ids = dict(zip(new, await draw_ids(connection, "links", len(new)), strict=True))
    ids |= {link.url_hash: link.id for link in known.values()}

    await _add_authors(connection, appearances)
    await _insert_links(connection, {ids[key]: entry_of(said, mails) for key, said in new.items()})
    await _insert_appearances(connection, appearances, ids)
    await _add_link_authors(connection, appearances, ids)
    if sightings := [(link.id, mail) for link, _, mail in again if not mail.muted]:
        await _see_again(connection, sightings)
    # Only these need all of their sources read, and a recurring link has thousands.
    await refresh_links(connection, {link.id for link, one, mail in again if link.may_change(one, mail)})
    return [ids[one.url_hash] for one in appearances]


async def _known_links(connection: Connection, url_hashes: list[bytes]) -> dict[bytes, _KnownLink]:
    cursor = connection.cursor(row_factory=args_row(_KnownLink))
    await cursor.execute(
        "SELECT id, url_hash, url, kind, source_rank, source_id FROM links WHERE url_hash = ANY(%b)",
        [url_hashes],
    )
    return {link.url_hash: link for link in await cursor.fetchall()}


async def _add_authors(connection: Connection, appearances: Sequence[Appearance]) -> None:
    authors: dict[int, Appearance] = {}
    for one in appearances:
        if one.author_id and not (one.author_id in authors and authors[one.author_id].byline):
            authors[one.author_id] = one
    if authors:
        await connection.execute(
            """INSERT INTO authors (id, key, name, handle, domain)
               SELECT * FROM unnest(%b::bigint[], %b::text[], %b::text[], %b::text[], %b::text[])
               ON CONFLICT (id) DO UPDATE SET name = excluded.name
               WHERE authors.name IS NULL AND excluded.name IS NOT NULL""",
            columns(
                (one.author_id, one.author_key, one.byline, one.handle, one.author_domain)
                for one in authors.values()
            ),
        )


async def _insert_links(connection: Connection, entries: Mapping[int, Entry]) -> None:
    await copy_rows(
        connection,
        """COPY links (id, url_hash, source_id, url, site, kind, title, summary, author_id, byline, words,
                       source_rank, muted, text_in, reading_minutes, publication_ids, first_seen, last_seen)
           FROM STDIN""",
        [
            (link_id, one.url_hash, one.newsletter_id, one.url, one.site, one.kind, one.title, one.summary,
             one.author_id, one.byline, search_words(one), *facts, id_array(publication_ids), first, last)
            for link_id, (one, *facts, publication_ids, first, last) in entries.items()
        ],
    )  # fmt: skip


async def _insert_appearances(
    connection: Connection, appearances: Sequence[Appearance], ids: Mapping[bytes, int]
) -> None:
    await copy_rows(
        connection,
        """COPY newsletter_links (newsletter_id, link_id, position, url, site, kind, title, summary,
                                  author_id, byline, place, reading_minutes, found_kind) FROM STDIN""",
        [
            (one.newsletter_id, ids[one.url_hash], one.position, one.url, one.site, one.kind, one.title,
             one.summary, one.author_id, one.byline, one.place, one.reading_minutes, one.found_kind)
            for one in appearances
        ],
    )  # fmt: skip


async def _add_link_authors(
    connection: Connection, appearances: Sequence[Appearance], ids: Mapping[bytes, int]
) -> None:
    if pairs := {(ids[one.url_hash], one.author_id) for one in appearances if one.author_id}:
        await connection.execute(
            """INSERT INTO link_authors (link_id, author_id)
               SELECT * FROM unnest(%b::bigint[], %b::bigint[]) ON CONFLICT DO NOTHING""",
            columns(pairs),
        )


async def _see_again(connection: Connection, sightings: Sequence[tuple[int, StoredMail]]) -> None:
    await connection.execute(
        """UPDATE links SET first_seen = least(first_seen, earliest), last_seen = greatest(last_seen, latest),
               publication_ids = ARRAY(SELECT DISTINCT unnest(publication_ids || publications) ORDER BY 1)
           FROM (SELECT link_id, min(received_at) AS earliest, max(received_at) AS latest,
                        array_remove(array_agg(publication_id), NULL) AS publications
                 FROM unnest(%b::bigint[], %b::timestamptz[], %b::bigint[])
                      AS sighting (link_id, received_at, publication_id)
                 GROUP BY link_id) seen
           WHERE id = link_id""",
        columns((link_id, mail.received_at, mail.publication_id) for link_id, mail in sightings),
    )
