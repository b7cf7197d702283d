"""What a person types, as a PostgreSQL text search query, and the passage of a text that it matches."""

import re
from dataclasses import dataclass
from functools import lru_cache

from inbound.text.stop_words import STOP_WORDS
from inbound.text.terms import folded_in_place, is_unspaced, singular, terms

MAX_TERMS = 16
PASSAGE_CHARACTERS = 220

_SHORTEST_PREFIX = 3
_LEAD_CHARACTERS = 60  # of a passage, before its first match
_MOST_MATCHES = 200  # that are weighed when a passage is chosen
_QUOTED = re.compile(r'["“”„«»「」]([^"“”„«»「」]*)["“”„«»「」]')


@dataclass(frozen=True, slots=True)
class Search:
    """Terms hold no quote or backslash, so they need no escaping in a query."""

    words: list[str]  # each must match, as a prefix
    phrases: list[list[str]]  # each must match exactly

    @classmethod
    def parse(cls, text: str) -> "Search":
        phrases = [phrase[:MAX_TERMS] for phrase in map(_typed_terms, _QUOTED.findall(text)) if phrase]
        typed = [term for word in _QUOTED.sub(" ", text).split() for term in _typed_terms(word)]
        wanted = [term for term in typed if term not in STOP_WORDS] or ([] if phrases else typed)
        return cls(list(dict.fromkeys(wanted))[:MAX_TERMS], phrases[: MAX_TERMS // 4])

    def tsquery(self, between: str = "<->") -> str:
        phrases = [f" {between} ".join(map(_exactly, phrase)) for phrase in self.phrases]
        return " & ".join([*phrases, *map(_loosely, self.words)])

    def needles(self) -> list[str]:
        """A name matches if its `spaced_terms` hold all of these."""
        words = [f" {singular(word)}" if _is_prefix(word) else f" {word} " for word in self.words]
        return words + [f" {' '.join(phrase)} " for phrase in self.phrases]


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    matched: bool


@lru_cache(4096)  # every search reads the name of every publication
def spaced_terms(name: str) -> str:
    return f" {' '.join(terms(name))} "


def as_tsvector(*texts: str | None) -> str:
    """With the positions that a phrase needs. None runs from one text into the next."""
    spaced: list[str] = []
    for text in filter(None, texts):
        spaced += terms(text)
        spaced.append("")
    return " ".join([f"{term}:{position}" for position, term in enumerate(spaced, 1) if term])


def passage(text: str, typed: str) -> list[Piece]:
    """Where most of the search's words come together, or the opening if none occurs."""
    search = Search.parse(typed)
    patterns = [*map(_phrase_pattern, search.phrases), *map(_word_pattern, search.words)]
    folded = folded_in_place(text)
    matches = sorted(
        (found.start(), found.end(), pattern)
        for pattern in patterns
        for found, _ in zip(re.finditer(pattern, folded), range(_MOST_MATCHES // len(patterns)), strict=False)
    )
    reach = PASSAGE_CHARACTERS - _LEAD_CHARACTERS

    def words_near(index: int) -> int:
        return len({word for _, end, word in matches[index : index + 20] if end <= matches[index][0] + reach})

    first = matches[max(range(len(matches)), key=words_near)][0] if matches else 0
    start = max(first - _LEAD_CHARACTERS, 0)
    start = start and (text.find(" ", start, first) + 1 or start)
    stop = start + PASSAGE_CHARACTERS
    stop = max(text.rfind(" ", 0, stop), stop - 20) if stop < len(text) else len(text)
    pieces = [Piece("… ", False)] if start else []
    for begin, end, _ in matches:
        if end > start and begin < stop:
            pieces += [Piece(text[start:begin], False), Piece(text[max(start, begin) : end], True)]
            start = end
    pieces.append(Piece(text[start:stop] + (" …" if stop < len(text) else ""), False))
    return [piece for piece in pieces if piece.text]


def _typed_terms(text: str) -> list[str]:
    """Unspaced text ends in a term of one character, which a longer text that holds it does not have."""
    typed = terms(text)
    return typed[:-1] if len(typed) > 1 and is_unspaced(typed[-2]) and typed[-2][1:] == typed[-1] else typed


def _exactly(term: str) -> str:
    return f"'{term}':*" if is_unspaced(term) and len(term) == 1 else f"'{term}'"


def _is_prefix(term: str) -> bool:
    return len(term) >= _SHORTEST_PREFIX


def _loosely(term: str) -> str:
    if not _is_prefix(term):
        return _exactly(term)
    return f"'{term}':*" if singular(term) == term else f"('{term}':* | '{singular(term)}')"


def _literal(term: str) -> str:
    # Looking behind only after the letters lets the search skip ahead to them.
    return term if is_unspaced(term) else rf"{re.escape(term)}(?<![0-9a-zа-я]{re.escape(term)})"


def _word_pattern(term: str) -> str:
    if is_unspaced(term):
        return term
    return _literal(singular(term)) + (r"[^\W\u3000-\ud7ff]*" if _is_prefix(term) else r"(?![0-9a-zа-я])")


def _phrase_pattern(phrase: list[str]) -> str:
    # Pairs of unspaced characters overlap, so each but the last stands for its first character.
    return r"\W*".join(
        [*(term[0] if is_unspaced(term) else _literal(term) for term in phrase[:-1]), _literal(phrase[-1])]
    )
