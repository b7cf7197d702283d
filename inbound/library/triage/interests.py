"""What the reader wants more of, less of, and none of, in their own words."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from inbound.db.pool import Connection
from inbound.jobs.kinds import FEATURES, RESCORE
from inbound.jobs.later import enqueue_once
from inbound.text.terms import is_unspaced, singular, terms

MAX_PHRASES = 100  # in each list
MAX_PHRASE_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Interests:
    more: list[str]
    less: list[str]
    blocked: list[str]


async def read_interests(connection: Connection) -> Interests:
    rows = await (await connection.execute("SELECT list, phrase FROM interests ORDER BY id")).fetchall()
    return Interests(*([phrase for of, phrase in rows if of == name] for name in ("more", "less", "blocked")))


async def write_interests(connection: Connection, interests: Interests) -> None:
    rows = [
        (name, phrase)
        for name, phrases in asdict(interests).items()
        for phrase in dict.fromkeys(" ".join(typed.split()) for typed in phrases)
        if phrase
    ]
    async with connection.transaction():
        await connection.execute("LOCK TABLE blocked_links IN EXCLUSIVE MODE; DELETE FROM interests")
        await connection.cursor().executemany("INSERT INTO interests (list, phrase) VALUES (%s, %s)", rows)
        await find_blocked(connection)
        await enqueue_once(connection, FEATURES)
        await enqueue_once(connection, RESCORE)


async def phrases_without_vector(connection: Connection, model: str) -> dict[int, str]:
    cursor = await connection.execute(
        "SELECT id, phrase FROM interests WHERE list <> 'blocked' AND model IS DISTINCT FROM %s", [model]
    )
    return dict(await cursor.fetchall())


async def write_phrase_vectors(connection: Connection, model: str, vectors: Mapping[int, bytes]) -> None:
    await connection.cursor().executemany(
        "UPDATE interests SET model = %s, vector = %s WHERE id = %s",
        [(model, vector, interest_id) for interest_id, vector in vectors.items()],
    )


async def find_blocked(connection: Connection) -> None:
    """Note the waiting links that have a blocked phrase in their title, summary, site or byline."""
    async with connection.transaction():
        await connection.execute("LOCK TABLE blocked_links IN EXCLUSIVE MODE")
        blocked = (await read_interests(connection)).blocked
        phrases = [words for phrase in blocked if (words := [singular(term) for term in terms(phrase)])]
        found = await _links_with(connection, phrases) if phrases else []
        await connection.execute(
            "DELETE FROM blocked_links WHERE link_id <> ALL(%b::bigint[])", [found], prepare=False
        )
        await connection.execute(
            "INSERT INTO blocked_links SELECT unnest(%b::bigint[]) ON CONFLICT DO NOTHING", [found]
        )


async def _links_with(connection: Connection, phrases: Sequence[list[str]]) -> list[int]:
    def either(word: str) -> str:
        return f"'{word}':*" if is_unspaced(word) else f"('{word}' | '{word}s')"

    cursor = await connection.execute(
        """SELECT id, title, summary, site, byline FROM links
           WHERE status = 'awaiting' AND words @@ %s::tsquery""",
        [" | ".join(" & ".join(map(either, words)) for words in phrases)],
        prepare=False,
    )
    # Where no space ends a word, a phrase may end anywhere.
    needles = [f" {' '.join(words)}{'' if is_unspaced(words[-1]) else ' '}" for words in phrases]
    found = []
    for link_id, *texts in await cursor.fetchall():
        text = "\n".join(f" {' '.join(map(singular, terms(text)))} " for text in texts if text)
        if any(needle in text for needle in needles):
            found.append(link_id)
    return found


async def blocked_among(connection: Connection, link_ids: Sequence[int]) -> set[int]:
    cursor = await connection.execute(
        "SELECT link_id FROM blocked_links WHERE link_id = ANY(%s::bigint[])", [list(link_ids)]
    )
    return {link_id for (link_id,) in await cursor.fetchall()}
