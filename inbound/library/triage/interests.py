"""What the reader wants more of, less of, and none of, in their own words."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from inbound.db.pool import Connection
from inbound.jobs.kinds import FEATURES, RESCORE
from inbound.jobs.later import enqueue_once
from inbound.library.triage.statuses import story_states
from inbound.text.terms import is_unspaced, singular, terms
from inbound.urls.sites import organisational_domain, owned_domain

MAX_PHRASES = 100  # in each list
MAX_PHRASE_LENGTH = 200

# A word with a sign that belongs to it, as in .NET, #metoo and Disney+, and what may stand around it.
_SPELLING = re.compile(r"[\"'“‘(]*([.#@$]?)(\w+)([+*%]?)\W*")


@dataclass(frozen=True, slots=True)
class Interests:
    more: list[str]
    less: list[str]
    blocked: list[str]


class _Blocked:
    """A phrase, as it is looked for."""

    def __init__(self, typed: str) -> None:
        self.typed, self.terms = typed.lower(), terms(typed)
        self.words = [singular(term) for term in self.terms]
        # Where no space ends a word, a phrase may end anywhere.
        self.needle = f" {' '.join(self.words)}{'' if is_unspaced(self.words[-1]) else ' '}"
        self.spellings = [re.compile(pattern) for word in typed.split() if (pattern := _spelling(word))]

    def is_in(self, text: str, its_words: str) -> bool:
        return self.needle in its_words and all(
            spelling.search(unicodedata.normalize("NFKC", text)) for spelling in self.spellings
        )

    def names(self, site: str) -> bool:
        """As the site's name or its domain, and never as the suffix that it shares with others."""
        if self.terms[0] not in site:  # spares most phrases the list of suffixes
            return False
        registered = organisational_domain(site)
        if f".{site}".endswith(f".{self.typed}") and self.typed.endswith(registered):
            return True
        names = [terms(domain.partition(".")[0]) for domain in (registered, owned_domain(site))]
        return self.terms in names and self.typed[0].isalnum() and self.typed[-1].isalnum()


def _spelling(typed: str) -> str | None:
    """A pattern for a word that its sign or its capitals set apart from an ordinary one."""
    if not (found := _SPELLING.fullmatch(unicodedata.normalize("NFKC", typed))):
        return None
    before, word, after = map(re.escape, found.groups())
    if before:  # in ASP.NET, but not in example.net
        return rf"(?<![A-Za-z0-9]){before}(?i:{word}){after}|{before}{word.upper()}{after}"
    if after:
        return f"(?i:{word}){after}"
    is_acronym = len(word) > 1 and word.isalpha() and word.isupper()
    return f"(?<![A-Za-z0-9]){word}s?(?![A-Za-z0-9])" if is_acronym else None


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


async def find_blocked(connection: Connection) -> set[int]:
    """Note the links of the waiting stories that have a blocked phrase in any link, or as its site."""
    async with connection.transaction():
        await connection.execute("LOCK TABLE blocked_links IN EXCLUSIVE MODE")
        blocked = (await read_interests(connection)).blocked
        phrases = [_Blocked(phrase) for phrase in blocked if terms(phrase)]
        matches = await _links_with(connection, phrases) if phrases else []
        found = [state.id for state in await story_states(connection, matches)] if matches else []
        await connection.execute(
            "DELETE FROM blocked_links WHERE link_id <> ALL(%b::bigint[])", [found], prepare=False
        )
        await connection.execute(
            "INSERT INTO blocked_links SELECT unnest(%b::bigint[]) ON CONFLICT DO NOTHING", [found]
        )
    return set(found)


async def _links_with(connection: Connection, phrases: Sequence[_Blocked]) -> list[int]:
    def either(word: str) -> str:
        return f"'{word}':*" if is_unspaced(word) else f"('{word}' | '{word}s')"

    cursor = await connection.execute(
        """SELECT id, site, title, summary, byline FROM links
           WHERE status = 'awaiting' AND NOT muted AND words @@ %s::tsquery""",
        [" | ".join(" & ".join(map(either, phrase.words)) for phrase in phrases)],
        prepare=False,
    )
    found = []
    for link_id, site, *texts in await cursor.fetchall():
        said = [(text, f" {' '.join(map(singular, terms(text)))} ") for text in texts if text]
        if any(phrase.is_in(*one) for phrase in phrases for one in said) or (
            site and any(phrase.names(site) for phrase in phrases)
        ):
            found.append(link_id)
    return found


async def blocked_among(connection: Connection, link_ids: Sequence[int]) -> set[int]:
    cursor = await connection.execute(
        "SELECT link_id FROM blocked_links WHERE link_id = ANY(%s::bigint[])", [list(link_ids)]
    )
    return {link_id for (link_id,) in await cursor.fetchall()}
