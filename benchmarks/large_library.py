"""Fills an empty library with 50,000 newsletters and 500,000 links from the last three years, in SQL.

Words, authors and publications follow Zipf's law. A tenth of the links are decided, and one in
twenty is carried again by later mail. The newsletters have no originals.
"""

import psycopg

from inbound.library.triage import scoring

NEWSLETTERS, LINKS, PUBLICATIONS, AUTHORS = 50_000, 500_000, 300, 40_000
# The commonest words of a language are stop words, so the ranks start after them.
COMMONEST_WORD, RAREST_WORD = 20, 200_000


def word(rank: int) -> str:
    return f"{rank * 2654435761 % 2**28:x}".translate(str.maketrans("0123456789", "hilmnortuy"))


def _zipf(low: int, high: int) -> str:
    return f"floor({low} * ({high}::float8 / {low}) ^ random())::bigint"


def _text(words: int) -> str:
    one = f"to_hex({_zipf(COMMONEST_WORD, RAREST_WORD)} * 2654435761 % 268435456)"
    return f"translate(concat_ws(' ', {', '.join([one] * words)}), '0123456789', 'hilmnortuy')"


_FILL = f"""
    SELECT setseed(0.5);
    INSERT INTO publications (key, name, address, domain, described_at)
    SELECT 'from:news@letter' || n || '.example', 'Letter ' || n, 'news@letter' || n || '.example',
           'letter' || n || '.example', now()
    FROM generate_series(1, {PUBLICATIONS}) n;

    INSERT INTO authors SELECT n, 'writer' || n, 'Writer ' || n, NULL, 'site' || n || '.example'
    FROM generate_series(1, {AUTHORS}) n;

    INSERT INTO newsletters (fingerprint, publication_id, subject, words, sender_name, sender_address,
        received_at, imported, forwarded, verdict, reasons, spf, dkim, dmarc)
    SELECT sha256(int8send(n)), source, subject, subject::tsvector, 'Letter ' || source,
           'news@letter' || source || '.example', now() - ({NEWSLETTERS} - n) * interval '1890 seconds',
           false, false, CASE WHEN n % 200 = 0 THEN 'flagged' ELSE 'accepted' END,
           '{{}}', 'pass', 'pass', 'pass'
    FROM (SELECT n, {_zipf(3, PUBLICATIONS + 3)} - 2 AS source, {_text(6)} AS subject
          FROM generate_series(1, {NEWSLETTERS}) n) mail;

    CREATE TEMPORARY TABLE story AS
    SELECT n, (n - 1) / {LINKS // NEWSLETTERS} + 1 AS mail, {_zipf(5, AUTHORS + 5)} - 4 AS author,
           {_text(6)} AS title, {_text(18)} AS summary, random() AS fate, random() AS role
    FROM generate_series(1, {LINKS}) n;

    INSERT INTO newsletter_links
    SELECT mail, n FROM story UNION
    SELECT least(mail + {_zipf(1, 300)}, {NEWSLETTERS}), n FROM story, generate_series(1, 3) WHERE n % 20 = 0
    ORDER BY 1, 2;
    INSERT INTO link_authors SELECT n, author FROM story ORDER BY n;

    ALTER TABLE story ADD status text, ADD keywords text[];
    UPDATE story SET keywords = string_to_array(title, ' '),
        status = CASE WHEN fate < 0.02 THEN 'liked' WHEN fate < 0.03 THEN 'discarded_after_review'
                      WHEN fate < 0.1 THEN 'discarded' ELSE 'awaiting' END;
    CREATE TEMPORARY TABLE carried AS
    SELECT link_id AS n, array_agg(DISTINCT publication_id) AS ids, min(received_at) AS first_seen,
           max(received_at) AS last_seen
    FROM newsletter_links JOIN newsletters ON id = newsletter_id GROUP BY link_id;
    CREATE TEMPORARY VIEW planned AS
    SELECT *, CASE WHEN status <> 'awaiting'
                   THEN keywords || ('@' || author) || array(SELECT '#' || unnest(ids)) END AS taught
    FROM story JOIN carried USING (n);

    INSERT INTO tastes
    SELECT term, count(*) FILTER (WHERE status = 'liked'), count(*) FILTER (WHERE status = 'discarded'),
           count(*) FILTER (WHERE status = 'discarded_after_review'), 0
    FROM planned, unnest(taught) term WHERE status <> 'awaiting' GROUP BY term;
    ANALYZE tastes, story, carried;

    INSERT INTO links (url_hash, url, site, title, summary, byline, words, keywords, author_id, source_id,
        publication_ids, first_seen, last_seen, kind, status, decided_at, taught,
        author_points, keyword_points, recency_points, ages_at, spread_points)
    SELECT sha256(int8send(n)), 'https://site' || author || '.example/posts/' || replace(title, ' ', '-'),
           'site' || author || '.example', title, summary, 'Writer ' || author,
           concat_ws(' ', title, summary, 'writer', author, 'site' || author)::tsvector,
           keywords, author, mail, ids, first_seen, last_seen,
           CASE WHEN role < 0.03 THEN 'sponsor' WHEN role < 0.3 THEN 'mention' ELSE 'article' END,
           status, CASE WHEN status <> 'awaiting' THEN last_seen END, taught,
           {scoring.author_points("author")}, {scoring.keyword_points("keywords")},
           {scoring.recency_points("first_seen", "now()")}, {scoring.ages_at("first_seen", "now()")},
           {scoring.spread_points("ids")}
    FROM planned ORDER BY n;
    DROP TABLE story, carried CASCADE"""


def fill(conninfo: str) -> None:
    """The database must be migrated and hold no mail."""
    with psycopg.connect(conninfo, autocommit=True) as connection:
        connection.execute("SET jit = off; SET work_mem = '256MB'; SET maintenance_work_mem = '512MB'")
        indexes = connection.execute(
            "SELECT indexname, indexdef FROM pg_indexes WHERE indexname ~ '^(links_by|newsletter_links_by)_'"
        ).fetchall()
        with connection.transaction():
            for name, _ in indexes:
                connection.execute(f"DROP INDEX {name}")
            connection.execute(_FILL)
            for _, definition in indexes:
                connection.execute(definition)
        connection.execute("VACUUM ANALYZE")
        connection.execute("CHECKPOINT")
