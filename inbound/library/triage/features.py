"""What ranking knows of each link: the table `link_features`."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from psycopg.rows import args_row

from inbound.db.pool import Connection
from inbound.db.rows import columns
from inbound.ranking.words import pack_words, telling_summary

# These bound the time and memory of ranking. Of each, the latest count.
MAX_WAITING = 50_000
MAX_LIKES = MAX_DISCARDS = 5_000
SAMPLE_LINKS = 4_000

WAITING = f"""SELECT id FROM links WHERE status = 'awaiting' AND NOT muted
              ORDER BY first_seen DESC, id DESC LIMIT {MAX_WAITING}"""
JUDGED = f"""
    (SELECT id FROM links WHERE status = 'liked' AND decided_at IS NOT NULL
     ORDER BY decided_at DESC, id DESC LIMIT {MAX_LIKES})
    UNION ALL
    (SELECT id FROM links WHERE status IN ('discarded', 'discarded_after_review') AND decided_at IS NOT NULL
     ORDER BY decided_at DESC, id DESC LIMIT {MAX_DISCARDS})"""
SAMPLE = f"""SELECT link_id FROM link_features WHERE (SELECT kind FROM links WHERE id = link_id) = 'article'
             ORDER BY link_id DESC LIMIT {SAMPLE_LINKS}"""
FACTS_HASH = "hash_record((title, summary, kind, site, author_id, publication_ids, first_seen))"
_RANKED = f"({WAITING}) UNION ALL {JUDGED}"
# Judged links, then waiting articles, and newest first.
_URGENT_FIRST = "ORDER BY status = 'awaiting', kind <> 'article', first_seen DESC, id"
_TEXT_HASH = "hashtext((title, summary, kind)::text)"


class Text(NamedTuple):
    link_id: int
    text_hash: int
    facts_hash: int
    title: str | None
    summary: str | None
    person_id: int | None


async def outdated_links(connection: Connection) -> list[int]:
    """Those that are new to ranking, or have changed."""
    return await select_ids(
        connection,
        f"""SELECT id FROM links LEFT JOIN link_features ON link_id = id
            WHERE id = ANY(array({_RANKED})) AND facts_hash IS DISTINCT FROM {FACTS_HASH} {_URGENT_FIRST}""",
    )


async def links_without_vector(connection: Connection, model: str) -> list[int]:
    return await select_ids(
        connection,
        f"""SELECT id FROM links WHERE id = ANY(array(
                ({_RANKED}) INTERSECT SELECT link_id FROM link_features WHERE model IS DISTINCT FROM %s))
            {_URGENT_FIRST}""",
        model,
    )


async def select_ids(connection: Connection, query: str, *values: object) -> list[int]:
    cursor = await connection.execute(query, values, prepare=False)
    return [link_id for (link_id,) in await cursor.fetchall()]


async def read_texts(connection: Connection, link_ids: Sequence[int]) -> list[Text]:
    cursor = connection.cursor(row_factory=args_row(Text))
    await cursor.execute(
        f"""SELECT id, {_TEXT_HASH}, {FACTS_HASH}, title, summary,
                   (SELECT id FROM authors WHERE id = author_id AND coalesce(name, handle) IS NOT NULL)
            FROM links WHERE id = ANY(%b::bigint[])""",
        [list(link_ids)],
        prepare=False,
    )
    return [text._replace(summary=telling_summary(text.summary)) for text in await cursor.fetchall()]


async def write_words(connection: Connection, texts: Sequence[Text]) -> None:
    if texts:
        await connection.execute(
            """INSERT INTO link_features AS old (link_id, text_hash, facts_hash, person_id, hashed_words)
               SELECT new.* FROM unnest(%b::bigint[], %b::int[], %b::int[], %b::bigint[], %b::bytea[])
               AS new (id) JOIN links USING (id) FOR KEY SHARE OF links SKIP LOCKED
               ON CONFLICT (link_id) DO UPDATE
               SET text_hash = excluded.text_hash, facts_hash = excluded.facts_hash,
                   person_id = excluded.person_id, hashed_words = excluded.hashed_words,
                   model = CASE WHEN old.text_hash = excluded.text_hash THEN old.model END,
                   grouped = old.grouped AND old.text_hash = excluded.text_hash""",
            columns(
                (
                    one.link_id,
                    one.text_hash,
                    one.facts_hash,
                    one.person_id,
                    pack_words(one.title, one.summary),
                )
                for one in texts
            ),
            prepare=False,
        )


async def write_vectors(
    connection: Connection, model: str, texts: Sequence[Text], vectors: Sequence[bytes]
) -> None:
    """A link that was grouped without the model is tried again."""
    await connection.execute(
        """UPDATE link_features SET model = %s, vector = new.vector, grouped = false
           FROM unnest(%b::bigint[], %b::integer[], %b::bytea[]) AS new (id, hash, vector)
           WHERE link_id = id AND text_hash = hash""",
        [model, [one.link_id for one in texts], [one.text_hash for one in texts], list(vectors)],
        prepare=False,
    )


async def forget_features(connection: Connection, archived_before: datetime) -> None:
    await connection.execute(
        f"""DELETE FROM link_features USING links
            WHERE id = link_id AND status = 'archived' AND decided_at < %s AND link_id NOT IN ({SAMPLE})""",
        [archived_before],
    )
