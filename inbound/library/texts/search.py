"""Finding issues by their text, subject, sender or publication."""

import math
from dataclasses import asdict, dataclass
from typing import Literal

from inbound.db.pool import Connection
from inbound.extract.issue.text import SharedText
from inbound.library.model import Newsletter
from inbound.library.paging import MAX_ID, PAGE_SIZE, Page, page_of, read_cursor
from inbound.library.read.newsletters import newsletters_by_id
from inbound.library.read.search import Piece, Search, passage, singular
from inbound.text.terms import is_unspaced
from inbound.trust.model import Verdict

Order = Literal["relevance", "date"]

# Relevance must read each text, so it orders this many matches at a time: those named by the search
# first, then the newest.
RANKED_TOGETHER = 200
_MOST_IDS = 1000
_USUAL_CHARACTERS = 8000  # of an issue, against which BM25 weighs a text's length

_MATCHES = """
    WITH found AS MATERIALIZED (
        SELECT newsletter_id AS id, false AS named FROM newsletter_texts
        WHERE search_keys(terms) @@ (SELECT concat_ws(' & ', %(keys)s::text, string_agg(pair, ' & '))::tsquery
                                     FROM unnest(%(pairs)s::text[]) phrase, unnest(pair_keys(phrase)) pair)
        UNION ALL
        SELECT id, true FROM newsletters WHERE words @@ %(query)s::tsquery
        UNION ALL
        SELECT id, true FROM newsletters WHERE publication_id = ANY(%(publications)s)
    ), ordered AS MATERIALIZED (
        SELECT id, named, received_at
        FROM (SELECT id, bool_or(named) AS named FROM found GROUP BY id) one_each JOIN newsletters USING (id)
        WHERE id <= %(newest)s AND (%(private)s OR (verdict <> 'held' AND NOT account AND NOT muted))
          AND (%(publication)s::bigint IS NULL OR publication_id = %(publication)s)
          AND (%(verdict)s::text IS NULL OR verdict = %(verdict)s)
        ORDER BY named AND %(ranked)s DESC, received_at DESC, id DESC
    )
    SELECT id, named FROM ordered
    WHERE named OR %(phrases)s::text[] = '{}'
       OR (SELECT ' ' || terms || ' ' FROM newsletter_texts WHERE newsletter_id = id) LIKE ALL(%(phrases)s)
    OFFSET %(offset)s LIMIT %(limit)s"""


@dataclass(frozen=True, slots=True)
class Hit:
    newsletter: Newsletter
    passage: list[Piece]  # empty until the later job has stored the text


@dataclass(frozen=True, slots=True)
class _Scope:
    private: bool = False
    publication: int | None = None
    verdict: Verdict | None = None
    newest: int = MAX_ID  # mail that arrives between two pages must not move the rest
    ranked: bool = False


async def search_issues(
    connection: Connection,
    q: str,
    *,
    order: Order = "relevance",
    publication: int | None = None,
    verdict: Verdict | None = None,
    private: bool = False,
    limit: int = PAGE_SIZE,
    after: str | None = None,
) -> Page[Hit]:
    """Only a `private` search, which is the owner's own, finds held, muted and account mail."""
    search = Search.parse(q)
    offset, newest = read_cursor(after, order, _read_offset) if after else (0, await _newest(connection))
    scope = _Scope(private, publication, verdict, newest, order == "relevance")
    if scope.ranked:
        ids = await _most_relevant(connection, search, scope, offset, limit + 1)
    else:
        ids = list(await _matches(connection, search, scope, offset, limit + 1))
    page = page_of(ids, limit, order, lambda _: (offset + limit, newest))
    newsletters = await newsletters_by_id(connection, page.items)
    cursor = await connection.execute(
        "SELECT newsletter_id, html FROM newsletter_texts WHERE newsletter_id = ANY(%s)", [page.items]
    )
    passages = {mail: passage(SharedText(html).plain, q) for mail, html in await cursor.fetchall()}
    hits = [Hit(newsletters[mail], passages.get(mail, [])) for mail in page.items if mail in newsletters]
    return Page(hits, page.next)


async def matching_issue_ids(connection: Connection, q: str) -> list[int]:
    """The newest issues that a search finds."""
    return list(await _matches(connection, Search.parse(q), _Scope(), 0, _MOST_IDS))


async def _matches(
    connection: Connection, search: Search, scope: _Scope, offset: int, limit: int
) -> dict[int, bool]:
    """By id, whether the search names the issue or its publication."""
    if not (search.words or search.phrases):
        return {}
    cursor = await connection.execute(
        _MATCHES,
        asdict(scope)
        | {
            "keys": search.tsquery(between="&"),
            "query": search.tsquery(),
            "pairs": [
                " ".join(phrase[:-1] if _is_open_ended(phrase) else phrase) for phrase in search.phrases
            ],
            "phrases": list(map(_like_pattern, search.phrases)),
            "publications": await publications_named(connection, search),
            "offset": offset,
            "limit": limit,
        },
        prepare=False,
    )
    return dict(await cursor.fetchall())


async def publications_named(connection: Connection, search: Search) -> list[int]:
    """By the names that they have now, which the reader may have changed."""
    cursor = await connection.execute("SELECT id, name FROM publications WHERE name IS NOT NULL")
    return [publication for publication, name in await cursor.fetchall() if search.matches(name)]


async def _most_relevant(
    connection: Connection, search: Search, scope: _Scope, offset: int, limit: int
) -> list[int]:
    skipped = offset % RANKED_TOGETHER
    wanted = math.ceil((skipped + limit) / RANKED_TOGETHER) * RANKED_TOGETHER
    named = await _matches(connection, search, scope, offset - skipped, wanted)
    cursor = await connection.execute(
        "SELECT newsletter_id, terms FROM newsletter_texts WHERE newsletter_id = ANY(%s)", [list(named)]
    )
    scores = {mail: _score(search, text) for mail, text in await cursor.fetchall()}
    place = {mail: index // RANKED_TOGETHER for index, mail in enumerate(named)}
    return sorted(named, key=lambda mail: (place[mail], not named[mail], -scores.get(mail, 0)))[skipped:][
        :limit
    ]


def _score(search: Search, spaced_terms: str) -> float:
    """BM25's term frequency, with every word weighed alike. Words that stand together count once more."""
    needles = [*map(" ".join, search.phrases), *map(singular, search.words), " ".join(search.words)]
    counts = (spaced_terms.count(f" {needle}") for needle in dict.fromkeys(needles) if needle)
    damping = 0.3 + 0.9 * len(spaced_terms) / _USUAL_CHARACTERS
    return sum(count / (count + damping) for count in counts)


def _is_open_ended(phrase: list[str]) -> bool:
    """One unspaced character is the start of whichever pair the text has there."""
    return len(phrase[-1]) == 1 and is_unspaced(phrase[-1])


def _like_pattern(phrase: list[str]) -> str:
    return "% " + " ".join(phrase).replace("_", r"\_") + ("%" if _is_open_ended(phrase) else " %")


async def _newest(connection: Connection) -> int:
    cursor = await connection.execute("SELECT coalesce(max(id), 0) FROM newsletters")
    [(newest,)] = await cursor.fetchall()
    return int(newest)


def _read_offset(key: str) -> int:
    if not 0 <= int(key) < 2**31:
        raise ValueError(key)
    return int(key)
