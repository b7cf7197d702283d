"""Finding issues by their text, subject, sender or publication."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Literal

from inbound.db.pool import Connection
from inbound.extract.issue.text import SharedText
from inbound.library.model import Newsletter
from inbound.library.paging import MAX_ID, PAGE_SIZE, Page, page_of, read_cursor
from inbound.library.read.newsletters import newsletters_by_id
from inbound.library.read.search import Piece, Search, passage, spaced_terms
from inbound.text.terms import is_unspaced, singular
from inbound.trust.model import Verdict

Order = Literal["relevance", "date"]

# Relevance must read each text, so it orders this many matches at a time: those named by the search
# first, then the newest.
RANKED_TOGETHER = 200
_MOST_IDS = 1000
_USUAL_CHARACTERS = 8000  # of an issue, against which BM25 weighs a text's length
_FEW = 3000  # so many issues are fetched by id sooner than they are met on a walk

_IN_SCOPE = """id <= %(newest)s AND (%(private)s OR (verdict <> 'held' AND NOT account AND NOT muted))
    AND (%(publication)s::bigint IS NULL OR publication_id = %(publication)s)
    AND (%(verdict)s::text IS NULL OR verdict = %(verdict)s)"""
_NEWEST_FIRST = "ORDER BY received_at DESC, id DESC"
# Each index is read once. A few matches of the text are then fetched and sorted; for more, the mail is walked
# by date until the page is full, so a word that every issue has costs little more than a rare one.
# Both ways are in order already, so that no more texts are read for a phrase than the page needs.
_MATCHES = f"""
    WITH named AS (
        SELECT id, received_at FROM newsletters
        WHERE (publication_id = ANY(%(publications)s) OR words @@ %(query)s::tsquery)
          AND ({_IN_SCOPE}) IS TRUE
    ), worded AS (
        SELECT newsletter_id AS id FROM newsletter_texts WHERE %(by_text)s AND search_keys(terms) @@ (
            SELECT concat_ws(' & ', %(keys)s::text, string_agg(pair, ' & '))::tsquery
            FROM unnest(%(pairs)s::text[]) phrase, unnest(pair_keys(phrase)) pair)
          AND newsletter_id NOT IN (SELECT id FROM named)
    ), found AS (TABLE worded LIMIT %(few)s)
    SELECT id FROM (
        (SELECT id, received_at FROM named WHERE %(by_name)s {_NEWEST_FIRST} LIMIT %(limit)s)
        UNION ALL
        (SELECT id, received_at FROM (
            (SELECT * FROM newsletters WHERE (SELECT count(*) < %(few)s FROM found)
               AND id = ANY(array(TABLE found)) {_NEWEST_FIRST})
            UNION ALL
            (SELECT * FROM newsletters WHERE (SELECT count(*) = %(few)s FROM found)
             {_NEWEST_FIRST})) newsletters
         WHERE {_IN_SCOPE} AND CASE WHEN id IN (TABLE worded)
             THEN %(phrases)s::text[] = '{{}}' OR (SELECT ' ' || terms || ' ' FROM newsletter_texts
                                                  WHERE newsletter_id = id) LIKE ALL(%(phrases)s) END
         {_NEWEST_FIRST} LIMIT %(limit)s)) matches
    {_NEWEST_FIRST} LIMIT %(limit)s"""
_WITH_AN_ENTRY = f"SELECT text_in FROM links WHERE text_in = ANY(array({_MATCHES}))"


@dataclass(frozen=True, slots=True)
class Hit:
    newsletter: Newsletter
    passage: list[Piece]  # empty until the later job has stored the text


@dataclass(frozen=True, slots=True)
class NamedPublications:
    in_part: list[int]  # their issues match
    in_full: list[int]  # their links match too. By a part, "ruby" would find every link of Ruby Weekly


@dataclass(frozen=True, slots=True)
class _Scope:
    publications: list[int]  # that the search names
    private: bool = False
    publication: int | None = None
    verdict: Verdict | None = None
    newest: int = MAX_ID  # mail that arrives between two pages must not move the rest
    by_name: bool = True  # matches in the subject, sender or publication
    by_text: bool = True  # the others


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
    search, named = Search.parse(q), await publications_named(connection, q)
    offset, newest = read_cursor(after, order, _read_offset) if after else (0, await _newest(connection))
    scope = _Scope(named.in_part, private, publication, verdict, newest)
    if order == "relevance":
        ids = await _most_relevant(connection, search, scope, offset, limit + 1)
    else:
        ids = (await _matches(connection, search, scope, offset + limit + 1))[offset:]
    page = page_of(ids, limit, order, lambda _: (offset + limit, newest))
    newsletters = await newsletters_by_id(connection, page.items)
    cursor = await connection.execute(
        "SELECT newsletter_id, html FROM newsletter_texts WHERE newsletter_id = ANY(%s)", [page.items]
    )
    passages = {mail: passage(SharedText(html).plain, q) for mail, html in await cursor.fetchall()}
    hits = [Hit(newsletters[mail], passages.get(mail, [])) for mail in page.items if mail in newsletters]
    return Page(hits, page.next)


async def matching_entries(connection: Connection, search: Search, named: NamedPublications) -> list[int]:
    """Of the newest issues that a search finds, those that are an entry of the reading list themselves."""
    return await _matches(connection, search, _Scope(named.in_part), _MOST_IDS, _WITH_AN_ENTRY)


async def publications_named(connection: Connection, q: str) -> NamedPublications:
    """By the names that they have now, which the reader may have changed."""
    cursor = await connection.execute("SELECT id, name FROM publications")
    names = [(number, spaced_terms(name)) for number, name in await cursor.fetchall()]
    needles, whole = Search.parse(q).needles(), spaced_terms(q)
    return NamedPublications(
        [number for number, name in names if all(map(name.__contains__, needles))],
        [number for number, name in names if name == whole != "  "],
    )


async def _matches(
    connection: Connection, search: Search, scope: _Scope, limit: int, sql: str = _MATCHES
) -> list[int]:
    if not (limit and (search.words or search.phrases)):
        return []
    cursor = await connection.execute(
        sql,
        asdict(scope)
        | {
            "keys": search.tsquery(between="&"),
            "query": search.tsquery(),
            "pairs": [
                " ".join(phrase[:-1] if _is_open_ended(phrase) else phrase) for phrase in search.phrases
            ],
            "phrases": list(map(_like_pattern, search.phrases)),
            "few": _FEW,
            "limit": limit,
        },
    )
    return [mail for (mail,) in await cursor.fetchall()]


async def _most_relevant(
    connection: Connection, search: Search, scope: _Scope, offset: int, limit: int
) -> list[int]:
    skipped = offset % RANKED_TOGETHER
    wanted = math.ceil((offset + limit) / RANKED_TOGETHER) * RANKED_TOGETHER
    named = await _matches(connection, search, replace(scope, by_text=False), wanted)
    others = await _matches(connection, search, replace(scope, by_name=False), wanted - len(named))
    ids = [*named, *others][offset - skipped :]
    cursor = await connection.execute(
        "SELECT newsletter_id, terms FROM newsletter_texts WHERE newsletter_id = ANY(%s)", [ids]
    )
    scores = {mail: _score(search, text) for mail, text in await cursor.fetchall()}
    unnamed = set(others)
    keys = {mail: (n // RANKED_TOGETHER, mail in unnamed, -scores.get(mail, 0)) for n, mail in enumerate(ids)}
    return sorted(ids, key=keys.__getitem__)[skipped : skipped + limit]


def _score(search: Search, terms: str) -> float:
    """BM25's term frequency, with every word weighed alike. Words that stand together count once more."""
    needles = [*map(" ".join, search.phrases), *map(singular, search.words), " ".join(search.words)]
    counts = (terms.count(f" {needle}") for needle in dict.fromkeys(needles) if needle)
    damping = 0.3 + 0.9 * len(terms) / _USUAL_CHARACTERS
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
