"""The ranking formula, as SQL over the columns of a link, and the same in words.

A score is 5 plus four factors. Each runs from -1 to 1 and is worth 5 times its weight; a link stores
the four products in hundredths.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from inbound.library.model import Reason

AUTHOR, KEYWORDS, RECENCY, SPREAD = (round(500 * weight) for weight in (0.35, 0.25, 0.20, 0.20))
RECENT_DAYS = 30

# From -1 to 1, for a row of `tastes`: the mean of its n decisions, times n² / (n² + 5). So one decision,
# which may be chance, counts a sixth, three count two thirds, and ten nearly in full.
_DECISIONS = "(liked + discarded + reviewed)::float8"
_LEANING = f"(liked - discarded - reviewed::float8 / 2) * {_DECISIONS} / ({_DECISIONS} ^ 2 + 5)"


def author_points(author_id: str) -> str:
    return _in_steps(f"{AUTHOR} * (SELECT {_LEANING} FROM tastes WHERE term = '@' || {author_id})")


def keyword_points(keywords: str) -> str:
    total = f"(SELECT sum({_LEANING}) FROM tastes WHERE term = ANY({keywords}))"
    return _in_steps(f"{KEYWORDS} * tanh({total})")


def recency_points(first_seen: str, now: str) -> str:
    return f"round({RECENCY} * (1 - 2 * least({_age(first_seen, now)} / {RECENT_DAYS}, 1)))"


def ages_at(first_seen: str, now: str) -> str:
    days = _age(first_seen, now)
    return f"CASE WHEN {days} < {RECENT_DAYS} THEN {first_seen} + ({days} + 1) * interval '24 hours' END"


def spread_points(publication_ids: str) -> str:
    """Nothing for one publication; each further one closes half of the gap to the full share."""
    return f"round({SPREAD} * (1 - 0.5::float8 ^ least(greatest(cardinality({publication_ids}) - 1, 0), 10)))"


def _in_steps(points: str) -> str:
    """Of 0.05, so that one more decision on a common word or author changes few of their many links."""
    return f"coalesce(5 * round({points} / 5), 0)"


def _age(first_seen: str, now: str) -> str:
    """In whole days, so that a link is rewritten once a day at most."""
    return f"greatest(floor(date_part('epoch', {now} - {first_seen}) / 86400), 0)"


LEARNED = f"{author_points('links.author_id')}, {keyword_points('links.keywords')}"

# The fields of Factors, for a row of `links`.
FACTORS = f"""json_build_array(
    author_points, keyword_points, recency_points, spread_points, cardinality(publication_ids),
    (SELECT json_object_agg(term, {_LEANING}) FROM tastes WHERE term = ANY(links.keywords)))"""


@dataclass(frozen=True, slots=True)
class Factors:
    author: int
    keywords: int
    recency: int
    spread: int
    publications: int
    leanings: Mapping[str, float] | None


def explain(factors: Factors) -> list[Reason]:
    """The factors that move the score, strongest first."""
    habit = "like" if factors.author > 0 else "discard"
    reasons = [
        Reason("author", factors.author / 100, f"You tend to {habit} this author"),
        Reason("keywords", factors.keywords / 100, _about_keywords(factors)),
        Reason("recency", factors.recency / 100, _about_age(factors.recency)),
        Reason("publications", factors.spread / 100, f"Carried by {factors.publications} publications"),
    ]
    return sorted((reason for reason in reasons if reason.points), key=lambda reason: -abs(reason.points))


def _about_keywords(factors: Factors) -> str:
    sign, verb = (1, "liked") if factors.keywords > 0 else (-1, "discarded")
    pulls = sorted((-sign * leaning, word) for word, leaning in (factors.leanings or {}).items())
    words = ", ".join(f"“{word}”" for pull, word in pulls[:3] if pull < 0)
    return f"You have {verb} titles with {words or 'these words'}"


def _about_age(points: int) -> str:
    days = round((1 - points / RECENCY) * RECENT_DAYS / 2)
    if days >= RECENT_DAYS:
        return f"First seen over {RECENT_DAYS} days ago"
    return "First seen " + {0: "in the last day", 1: "a day ago"}.get(days, f"{days} days ago")
