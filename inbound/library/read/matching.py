"""Which links a search matches, and about how many."""

from dataclasses import dataclass
from typing import Any

from inbound.db.pool import Connection
from inbound.library.read.search import Search
from inbound.library.texts.search import matching_entries, publications_named

_SAMPLE_ROWS = 3000

# An older version stored words without the positions that a phrase needs.
MATCHES = """(words @@ %(unordered)s::text::tsquery
                AND (%(unordered)s = %(q)s OR words @@ %(q)s::text::tsquery OR words = strip(words))
              OR text_in = ANY(%(issues)b::bigint[]) OR publication_ids && %(named)s::bigint[])"""


@dataclass(frozen=True, slots=True)
class LinkSearch:
    """Its numbers are for the whole library, judged by the newest links."""

    values: dict[str, Any]  # for MATCHES
    share: float  # of links that match
    matches: float
    with_any_word: float  # the index of words must read an entry for each of these


async def look_up(connection: Connection, text: str | None) -> LinkSearch:
    if not text or text.isspace():
        return LinkSearch({"q": None}, 1, 0, 0)
    search, named = Search.parse(text), await publications_named(connection, text)
    # A null drops its test from the plan, where an empty array would be tried on every link.
    values = {
        "q": search.tsquery(),
        "unordered": search.tsquery(between="&"),
        "named": named.in_full or None,
        "issues": await matching_entries(connection, search, named) or None,
    }
    cursor = await connection.execute(
        f"""SELECT count(*) FILTER (WHERE {MATCHES}), count(*) FILTER (WHERE words @@ %(any)s::text::tsquery),
                   coalesce(max(id), 0)::float8 / {_SAMPLE_ROWS}
            FROM (SELECT * FROM links ORDER BY id DESC LIMIT {_SAMPLE_ROWS}) newest""",
        values | {"any": search.tsquery(between="&").replace(" & ", " | ")},
    )
    [(matches, with_any_word, scale)] = await cursor.fetchall()
    return LinkSearch(values, matches / _SAMPLE_ROWS, matches * scale, with_any_word * scale)
