"""Search of the issues' text through HTTP, on 50,000 issues of 1,200 words that follow Zipf's law."""

import random
import time
from urllib.parse import quote

import psycopg

from benchmarks.support.report import finish, report
from benchmarks.support.service import API_TOKEN, Service, percentile, scratch_service

ISSUES, WORDS_EACH, VOCABULARY, PUBLICATIONS = 50_000, 1_200, 200_000, 300
GOAL_MS = 100

_MAIL = f"""
    INSERT INTO publications (name, address)
    SELECT 'Letter ' || n, 'news@letter' || n || '.example' FROM generate_series(1, {PUBLICATIONS}) n;
    INSERT INTO newsletters (fingerprint, publication_id, subject, words, received_at, imported, forwarded,
                             verdict, reasons, spf, dkim, dmarc)
    SELECT sha256(int8send(n)), n % {PUBLICATIONS} + 1, 'Issue ' || n, to_tsvector('simple', 'Issue ' || n),
           now() - ({ISSUES} - n) * interval '30 minutes', false, false, 'accepted', '{{}}',
           'pass', 'pass', 'pass'
    FROM generate_series(1, {ISSUES}) n"""


def word(rank: int) -> str:
    return "".join("etaoinshrdlucmfw"[int(digit, 16)] for digit in f"{rank * 2654435761 % 2**28:x}")


def fill(database: psycopg.Connection) -> None:
    random.seed(0)
    vocabulary = [word(rank) for rank in range(VOCABULARY + 1)]
    stream = [vocabulary[int(VOCABULARY ** random.random())] for _ in range(ISSUES * 20)]
    database.execute(_MAIL)
    # Building the index once is several times quicker than the later job, which adds one mail at a time.
    [(index,)] = database.execute("SELECT pg_get_indexdef('newsletter_texts_by_key'::regclass)")
    database.execute("DROP INDEX newsletter_texts_by_key")
    with database.cursor().copy("COPY newsletter_texts (newsletter_id, terms, html) FROM STDIN") as copy:
        for number in range(1, ISSUES + 1):
            text = " ".join(random.choices(stream, k=WORDS_EACH))
            copy.write_row((number, f"issue {number} . {text}", f"<p>{text}</p>"))
    database.execute("SET maintenance_work_mem = '512MB'")
    database.execute(index)
    database.execute("VACUUM ANALYZE")


def measure(service: Service) -> None:
    def words(low: int, high: int) -> list[str]:
        return [word(round(low * (high / low) ** (step / 9))) for step in range(10)]

    common, middling, rare = words(1, 100), words(100, 3000), words(3000, VOCABULARY)
    searches = {
        "a common word": common,
        "a middling word": middling,
        "a rare word": [*rare, "absent"],
        "two words": [f"{one} {other}" for one, other in zip(common, middling, strict=True)],
        "a phrase of common words": [f'"{one} {word(rank)}"' for rank, one in enumerate(common, 2)],
        "a rare phrase of common words": [f'"{word(60 + n)} {word(90 + n)} {word(40)}"' for n in range(10)],
        "a publication": [f"letter {number}" for number in range(1, 11)],
    }

    def milliseconds(path: str) -> float:
        began = time.perf_counter()
        client.request("GET", path, headers={"Authorization": f"Bearer {API_TOKEN}"})
        if b'"items"' not in (answer := client.getresponse().read()):
            raise SystemExit(f"{path} answered {answer[:200]!r}")
        return (time.perf_counter() - began) * 1000

    service.start_listeners()
    with service.connect() as client:
        for name, typed in searches.items():
            for order in ("date", "relevance"):
                paths = [f"/api/newsletters?q={quote(one)}&sort={order}" for one in typed]
                times = [min(milliseconds(path) for _ in range(3)) for path in paths]
                report(f"{name}, by {order}, p95", percentile(times, 95), "ms", under=GOAL_MS)
    report("texts on disk", service.value("SELECT pg_table_size('newsletter_texts')") / 1e6, "MB")
    report("their index", service.value("SELECT pg_indexes_size('newsletter_texts')") / 1e6, "MB")


if __name__ == "__main__":
    with scratch_service() as service:
        fill(service.database)
        measure(service)
    finish()
