"""Writing one newsletter's links and authors, in one statement."""

from dataclasses import dataclass
from datetime import datetime

from psycopg import AsyncRawCursor

from inbound.db.pool import Connection
from inbound.library import scoring

# For the statement before `add_links` to select. Planning costs more than running, so it is done once;
# and a plan that was made while the tables were small must not scan them when they are large.
PLAN_ONCE = """set_config('plan_cache_mode', 'force_generic_plan', true),
               set_config('enable_seqscan', 'off', true)"""


@dataclass(frozen=True, slots=True)
class Issue:
    """A stored newsletter, as far as its links need it."""

    id: int
    publication_id: int | None
    received_at: datetime


# A known link keeps its text, unless it now comes as an article or its own source is being read again.
_RETOLD = "(excluded.kind = 'article' AND links.kind <> 'article' OR excluded.source_id = links.source_id)"
_RETITLED = f"(excluded.title IS NOT NULL AND ({_RETOLD} OR links.title IS NULL))"
_RECREDITED = f"""(excluded.source_id = links.source_id
    OR excluded.author_id IS NOT NULL AND links.author_id IS NULL
    OR excluded.byline IS NOT NULL AND (links.byline IS NULL OR {_RETOLD}))"""
_PUBLICATIONS = """CASE WHEN links.publication_ids @> excluded.publication_ids THEN links.publication_ids
                   ELSE links.publication_ids || excluded.publication_ids END"""


def _take(condition: str, *columns: str) -> str:
    return ", ".join(
        f"{column} = CASE WHEN {condition} THEN excluded.{column} ELSE links.{column} END"
        for column in columns
    )


# Authors and then links are written once each and in key order, so mails that share them cannot deadlock.
_ADD = f"""
    WITH item AS (
        SELECT * FROM json_to_recordset($1::json) AS (
            url_hash bytea, url text, site text, kind text, title text, summary text, words tsvector,
            keywords text[], author_id bigint, author_key text, byline text, handle text, domain text)
    ), author AS (
        INSERT INTO authors (id, key, name, handle, domain)
        SELECT * FROM (
            SELECT DISTINCT ON (author_id) author_id, author_key, byline, handle, domain FROM item
            WHERE author_id IS NOT NULL ORDER BY author_id, byline IS NULL) named
        WHERE (SELECT name IS NULL AND byline IS NOT NULL FROM authors WHERE id = author_id) IS NOT false
        ON CONFLICT (id) DO UPDATE SET name = coalesce(authors.name, excluded.name)
        RETURNING id
    ), link AS (
        INSERT INTO links (url_hash, url, site, kind, title, summary, words, keywords, author_id, byline,
            source_id, publication_ids, first_seen, last_seen, author_points, keyword_points,
            recency_points, ages_at)
        SELECT url_hash, url, site, kind, title, summary, words, keywords, author_id, byline,
            $2::bigint, array_remove(ARRAY[$3::bigint], NULL), $4::timestamptz, $4,
            {scoring.author_points("author_id")}, {scoring.keyword_points("keywords")},
            (SELECT {scoring.recency_points("$4", "now()")}),
            (SELECT {scoring.ages_at("$4", "now()")})
        FROM item WHERE (SELECT count(*) FROM author) >= 0 -- makes the authors go first
        ORDER BY url_hash
        ON CONFLICT (url_hash) DO UPDATE SET
            {_take(_RETOLD, "kind", "summary", "source_id")},
            {_take(_RETITLED, "title", "keywords", "keyword_points")},
            {_take(_RECREDITED, "author_id", "byline", "author_points")},
            {_take("excluded.first_seen < links.first_seen", "first_seen", "recency_points", "ages_at")},
            words = CASE WHEN {_RETOLD} AND excluded.title IS NOT NULL
                              AND (links.byline IS NULL OR {_RECREDITED}) THEN excluded.words
                         WHEN {_RETOLD} OR {_RETITLED} OR {_RECREDITED} THEN links.words || excluded.words
                         ELSE links.words END,
            last_seen = greatest(links.last_seen, excluded.last_seen),
            publication_ids = {_PUBLICATIONS}, spread_points = {scoring.spread_points(_PUBLICATIONS)}
        RETURNING id, url, title, kind, author_id
    ), appearance AS (
        INSERT INTO newsletter_links SELECT $2::bigint, id FROM link ON CONFLICT DO NOTHING
    ), authorship AS (
        INSERT INTO link_authors SELECT id, author_id FROM link WHERE author_id IS NOT NULL
        ON CONFLICT DO NOTHING
    )
    SELECT coalesce(json_agg(shown)::text, '[]') FROM (SELECT id, url, title, kind FROM link) shown"""


async def add_links(connection: Connection, issue: Issue, links_json: str) -> str:
    """Returns the links as JSON for an event: the id, url, title and kind of each."""
    # A raw cursor, because psycopg would search so long a statement for placeholders on every call.
    values = [links_json, issue.id, issue.publication_id, issue.received_at]
    cursor = await AsyncRawCursor(connection).execute(_ADD, values, prepare=True)
    [(shown,)] = await cursor.fetchall()
    return str(shown)
