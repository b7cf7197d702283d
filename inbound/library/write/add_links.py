"""Writing one newsletter's links and authors."""

from psycopg import AsyncRawCursor

from inbound.db.pool import Connection, plan_once
from inbound.library.triage import scoring

# A known link keeps its text, unless it now comes as an article or its own source is being read again.
_RETOLD = "(excluded.kind = 'article' AND links.kind <> 'article' OR excluded.source_id = links.source_id)"
_RETITLED = f"(excluded.title IS NOT NULL AND ({_RETOLD} OR links.title IS NULL))"
_RECREDITED = f"""(excluded.source_id = links.source_id
    OR excluded.author_id IS NOT NULL AND links.author_id IS NULL
    OR excluded.byline IS NOT NULL AND (links.byline IS NULL OR {_RETOLD}))"""
_WAITING = "links.status = 'awaiting'"  # a decided link would be scored by its own decision
_PUBLICATIONS = """CASE WHEN links.publication_ids @> excluded.publication_ids THEN links.publication_ids
                   ELSE links.publication_ids || excluded.publication_ids END"""


def _take(condition: str, *columns: str) -> str:
    return ", ".join(
        f"{column} = CASE WHEN {condition} THEN excluded.{column} ELSE links.{column} END"
        for column in columns
    )


def adding_links(issue: str, links: str) -> str:
    """Parts of a WITH, given a query for a newsletter's id, publication_id and received_at, and JSON.

    Authors and then links are written once each and in key order, so mails that share them cannot deadlock.
    """
    return f"""
    issue AS MATERIALIZED (
        SELECT id AS newsletter_id, array_remove(ARRAY[publication_id], NULL) AS carriers, received_at,
               {scoring.recency_points("received_at", "now()")} AS recency,
               {scoring.ages_at("received_at", "now()")} AS ages
        FROM ({issue}) stored
    ), item AS (
        SELECT * FROM json_to_recordset((SELECT {links} FROM issue)) AS (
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
            newsletter_id, carriers, received_at, received_at,
            {scoring.author_points("author_id")}, {scoring.keyword_points("keywords")}, recency, ages
        FROM issue, item WHERE (SELECT count(*) FROM author) >= 0 -- makes the authors go first
        ORDER BY url_hash
        ON CONFLICT (url_hash) DO UPDATE SET
            {_take(_RETOLD, "kind", "summary", "source_id")},
            {_take(_RETITLED, "title", "keywords")}, {_take(f"{_WAITING} AND {_RETITLED}", "keyword_points")},
            {_take(_RECREDITED, "author_id", "byline")},
            {_take(f"{_WAITING} AND {_RECREDITED}", "author_points")},
            {_take("excluded.first_seen < links.first_seen", "first_seen", "recency_points", "ages_at")},
            words = CASE WHEN {_RETOLD} AND excluded.title IS NOT NULL
                              AND (links.byline IS NULL OR {_RECREDITED}) THEN excluded.words
                         WHEN {_RETOLD} OR {_RETITLED} OR {_RECREDITED} THEN links.words || excluded.words
                         ELSE links.words END,
            last_seen = greatest(links.last_seen, excluded.last_seen),
            publication_ids = {_PUBLICATIONS}, spread_points = {scoring.spread_points(_PUBLICATIONS)}
        RETURNING id, url, title, kind, author_id
    ), appearance AS (
        INSERT INTO newsletter_links SELECT newsletter_id, id FROM issue, link ON CONFLICT DO NOTHING
    ), authorship AS (
        INSERT INTO link_authors SELECT id, author_id FROM link WHERE author_id IS NOT NULL
        ON CONFLICT DO NOTHING
    )"""


# For a statement with `adding_links`: the links as an event shows them.
SHOWN_LINKS = "(SELECT coalesce(json_agg(shown), '[]') FROM (SELECT id, url, title, kind FROM link) shown)"

_ISSUE = "SELECT id, publication_id, received_at FROM newsletters WHERE id = $1"
_ADD = f"WITH {adding_links(_ISSUE, '$2::json')} SELECT {SHOWN_LINKS}::text"


async def add_links(connection: Connection, newsletter_id: int, links_json: str) -> str:
    """Add them to a stored newsletter, in the caller's transaction. Returns SHOWN_LINKS."""
    await plan_once(connection, until_commit=True)
    cursor = await AsyncRawCursor(connection).execute(_ADD, [newsletter_id, links_json], prepare=True)
    [(shown,)] = await cursor.fetchall()
    return str(shown)
