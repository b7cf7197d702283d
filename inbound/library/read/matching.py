"""Which links a search matches, and about how many."""

from dataclasses import dataclass
from typing import Any

from inbound.db.pool import Connection
from inbound.library.read.search import Search, spaced_terms
from inbound.library.texts.search import matching_issue_ids

_SAMPLE_ROWS = 3000

# An older version stored words without the positions that a phrase needs.
MATCHES = """(words @@ %(unordered)s::text::tsquery
                AND (%(unordered)s = %(q)s OR words @@ %(q)s::text::tsquery OR words = strip(words))
              OR text_in = ANY(%(issues)b::bigint[]) OR publication_ids && %(named)s::bigint[])"""


@dataclass(frozen=True, slots=True)
class LinkSearch:
    """Its numbers are for the whole library, judged by the newest links."""

    values: dict[str, Any]  # for MATCHES
    matches: float
    with_any_word: float  # the index of words must read an entry for each of these


async def look_up(connection: Connection, text: str | None) -> LinkSearch:
    if not text or text.isspace():
        return LinkSearch({"q": None}, 0, 0)
    search = Search.parse(text)
    # A null drops its test from the plan, where an empty array would be tried on every link.
    values = {
        "q": search.tsquery(),
        "unordered": search.tsquery(between="&"),
        "named": await _publications_named(connection, text) or None,
        "issues": await _issues_with_an_entry(connection, text) or None,
    }
    cursor = await connection.execute(
        f"""SELECT count(*) FILTER (WHERE {MATCHES}), count(*) FILTER (WHERE words @@ %(any)s::text::tsquery),
                   coalesce(max(id), 0)::float8 / {_SAMPLE_ROWS}
            FROM (SELECT * FROM links ORDER BY id DESC LIMIT {_SAMPLE_ROWS}) newest""",
        values | {"any": search.tsquery(between="&").replace(" & ", " | ")},
    )
    [(matches, with_any_word, scale)] = await cursor.fetchall()
    return LinkSearch(values, matches * scale, with_any_word * scale)


async def _issues_with_an_entry(connection: Connection, text: str) -> list[int]:
    issue_ids = await matching_issue_ids(connection, text)
    cursor = await connection.execute(
        "SELECT text_in FROM links WHERE text_in = ANY(%b::bigint[])", [issue_ids]
    )
    return [issue_id for (issue_id,) in await cursor.fetchall()]


async def _publications_named(connection: Connection, text: str) -> list[int]:
    """By the whole name, or "ruby" would find every link of Ruby Weekly."""
    cursor, wanted = await connection.execute("SELECT id, name FROM publications"), spaced_terms(text)
    return [number for number, name in await cursor.fetchall() if spaced_terms(name) == wanted != "  "]
