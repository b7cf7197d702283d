"""Fills an empty library with 50,000 newsletters and 500,000 links from the last three years, in SQL.

Words, authors and publications follow Zipf's law. The newest 20,000 links wait, 5,000 are liked or
discarded, and the rest are archived. One in twenty is carried again by later mail, and one in fifty shares
its story. The newsletters have no originals, and the vectors are random.
"""

import random

import psycopg

from inbound.db.pool import connect
from inbound.library.triage import features
from inbound.settings import Settings

NEWSLETTERS, LINKS, PUBLICATIONS, AUTHORS = 50_000, 500_000, 300, 40_000
MODEL = Settings.model_fields["meaning_model"].default
WAITING, DECIDED = 20_000, 5_000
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
    INSERT INTO publications (name, address, described_at)
    SELECT 'Letter ' || n, 'news@letter' || n || '.example', now() FROM generate_series(1, {PUBLICATIONS}) n;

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

    CREATE TEMPORARY TABLE appearance AS
    SELECT mail, n FROM story UNION
    SELECT least(mail + {_zipf(1, 300)}, {NEWSLETTERS}), n FROM story, generate_series(1, 3) WHERE n % 20 = 0;
    CREATE TEMPORARY TABLE carried AS
    SELECT n, array_agg(DISTINCT publication_id) AS ids, min(received_at) AS first_seen,
           max(received_at) AS last_seen
    FROM appearance JOIN newsletters ON id = mail GROUP BY n;
    ANALYZE story, appearance, carried;

    INSERT INTO links (url_hash, url, site, title, summary, byline, words, author_id, source_id,
        publication_ids, first_seen, last_seen, kind, status, decided_at, score, story_id)
    SELECT sha256(int8send(n)), 'https://site' || author || '.example/posts/' || replace(title, ' ', '-'),
           'site' || author || '.example', title, summary, 'Writer ' || author,
           concat_ws(' ', title, summary, 'writer', author, 'site' || author)::tsvector,
           author, mail, ids, first_seen, last_seen,
           CASE WHEN role < 0.03 THEN 'sponsor' WHEN role < 0.3 THEN 'mention' ELSE 'article' END,
           status, CASE WHEN status <> 'awaiting' THEN last_seen END, round(10 * fate::numeric, 2),
           CASE WHEN n % 100 IN (51, 52) THEN n / 100 * 100 + 51 END
    FROM story JOIN carried USING (n), LATERAL (SELECT CASE
        WHEN n > {LINKS - WAITING} THEN 'awaiting'
        WHEN n % {(LINKS - WAITING) // DECIDED} > 0 THEN 'archived'
        WHEN fate < 0.3 THEN 'liked' WHEN fate < 0.4 THEN 'discarded_after_review' ELSE 'discarded'
    END) its (status) ORDER BY n;
    INSERT INTO newsletter_links (newsletter_id, link_id, position, kind, url, title, summary)
    SELECT mail, n, n % 10, kind, url, title, summary FROM appearance JOIN links ON id = n ORDER BY 1, 2;
    DROP TABLE story, appearance, carried"""


def fill(conninfo: str) -> None:
    """The database must be migrated and hold no mail."""
    with psycopg.connect(conninfo, autocommit=True) as connection:
        connection.execute("SET jit = off; SET work_mem = '256MB'; SET maintenance_work_mem = '512MB'")
        indexes = connection.execute(
            "SELECT indexname, indexdef FROM pg_indexes WHERE indexname ~ '^(links_by|newsletter_links_by)_'"
        ).fetchall()
        with connection.transaction():
            connection.execute("SET LOCAL session_replication_role = replica")  # checks no foreign keys
            for name, _ in indexes:
                connection.execute(f"DROP INDEX {name}")
            connection.execute(_FILL)
            for _, definition in indexes:
                connection.execute(definition)
        connection.execute("INSERT INTO newsletter_texts SELECT id, subject, '' FROM newsletters")
        connection.execute("VACUUM ANALYZE")
        connection.execute("CHECKPOINT")


async def add_features(conninfo: str) -> None:
    """Real vectors would take minutes, and ranking costs the same with any."""
    chance = random.Random(0)
    async with await connect(conninfo) as connection:
        texts = await features.read_texts(connection, await features.outdated_links(connection))
        await features.write_words(connection, texts)
        await features.write_vectors(connection, MODEL, texts, [chance.randbytes(384) for _ in texts])
        await connection.execute("UPDATE link_features SET grouped = true")
        await connection.execute("VACUUM FULL ANALYZE link_features")
