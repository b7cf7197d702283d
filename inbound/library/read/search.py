"""What a person types, as a PostgreSQL text search query."""

from inbound.text.stop_words import STOP_WORDS
from inbound.text.terms import is_unspaced, terms

MAX_TERMS = 16
_SHORTEST_PREFIX = 3


def as_tsquery(text: str | None) -> str | None:
    """Every word must match, as a prefix. Terms hold no quote or backslash, so they need no escaping."""
    if not text or text.isspace():
        return None
    typed = terms(text)
    wanted = [term for term in typed if term not in STOP_WORDS] or typed
    return " & ".join(_match(term) for term in list(dict.fromkeys(wanted))[:MAX_TERMS])


def _match(term: str) -> str:
    if is_unspaced(term):
        return f"'{term}':*" if len(term) == 1 else f"'{term}'"
    if len(term) < _SHORTEST_PREFIX:
        return f"'{term}'"
    if len(term) > 4 and term.endswith("s"):
        return f"('{term}':* | '{term[:-1]}')"
    return f"'{term}':*"
