"""The reasons for a score, in words."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from psycopg.rows import args_row

from inbound.db.pool import Connection
from inbound.library.model import Reason, StoredLink
from inbound.ranking.model import FACTORS, NEUTRAL, Factor
from inbound.ranking.words import numbered_words, unpack_numbers

# An interest gives fewer points for one word of a longer phrase, or for a faint likeness in meaning.
CLOSE_POINTS = 1.2

_READ = """
    SELECT link_id, value, points, named_words, similar_link.title, similar_link.status,
        (SELECT phrase FROM interests WHERE id = more_id), (SELECT phrase FROM interests WHERE id = less_id),
        array(SELECT name FROM publications WHERE id = ANY(links.publication_ids || array(
            SELECT unnest(other.publication_ids) FROM links other WHERE other.story_id = links.story_id)))
    FROM scores JOIN links ON id = link_id LEFT JOIN links similar_link ON similar_link.id = similar_id
    WHERE link_id = ANY(%b::bigint[])"""


class _Grounds(NamedTuple):
    link_id: int
    score: float
    points: bytes
    words: bytes
    similar_title: str | None
    similar_status: str | None
    more: str | None
    less: str | None
    publications: list[str]


async def with_reasons(connection: Connection, links: Sequence[StoredLink]) -> list[StoredLink]:
    cursor = connection.cursor(row_factory=args_row(_Grounds))
    await cursor.execute(_READ, [[link.id for link in links if link.status == "awaiting"]], prepare=False)
    grounds = {row.link_id: row for row in await cursor.fetchall()}
    return [_explained(link, grounds.get(link.id)) for link in links]


def _explained(link: StoredLink, grounds: _Grounds | None) -> StoredLink:
    if grounds is None:
        points = round(link.score - NEUTRAL, 2)
        return replace(link, reasons=[Reason("earlier", points, "As it was last ranked")] if points else [])
    reasons = [
        _reason(factor, points / 100, link, grounds)
        for factor, points in zip(FACTORS, unpack_numbers(grounds.points), strict=True)
        if points
    ]
    # The score is taken again, since it may have changed since the link was read.
    return replace(link, score=grounds.score, reasons=sorted(reasons, key=lambda one: -abs(one.points)))


def _reason(factor: Factor, points: float, link: StoredLink, grounds: _Grounds) -> Reason:
    judged, suits = ("liked", "suits") if points > 0 else ("discarded", "does not suit")
    match factor:
        case "meaning" if grounds.similar_title and (grounds.similar_status or "").startswith(judged):
            return Reason(factor, points, f"Like “{grounds.similar_title}”, which you {judged}")
        case "meaning":
            return Reason(factor, points, f"Its subject {suits} your choices so far")
        case "keywords":
            words = numbered_words(link.summary, link.title)
            named = ", ".join(
                f"“{words[number]}”" for number in unpack_numbers(grounds.words) if number in words
            )
            return Reason(factor, points, f"You have {judged} stories with {named or 'some of its words'}")
        case "site":
            return Reason(factor, points, f"You have {judged} stories from {link.site or 'its site'}")
        case "site_subject":
            text = f"What {link.site or 'its site'} usually covers {suits} your choices so far"
            return Reason("site", points, text)
        case "author":
            name = link.author and (link.author.name or link.author.handle)
            return Reason(factor, points, f"You have {judged} stories by {name or 'its author'}")
        case "publication":
            name = (
                grounds.publications[0] if len(grounds.publications) == 1 else "a publication that carried it"
            )
            return Reason(factor, points, f"You have {judged} stories in {name}")
        case "more" | "less":
            phrase = grounds.more if factor == "more" else grounds.less
            near = "Close to" if abs(points) >= CLOSE_POINTS else "Perhaps related to"
            text = f"{near} “{phrase}”, which you want {factor} of" if phrase else "By your earlier interests"
            return Reason("interests", points, text)
        case "publications":
            return Reason(factor, points, f"Carried by {len(grounds.publications)} publications")
        case "recency":
            days = max((datetime.now(UTC) - link.first_seen).days, 0)
            age = {0: "in the last day", 1: "a day ago"}.get(days, f"{days} days ago")
            return Reason(factor, points, f"First seen {age}")
