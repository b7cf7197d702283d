"""Text as the terms that search and ranking compare.

PostgreSQL's own parser folds case by the server's locale and takes a whole Chinese or Japanese
sentence for one word, so its text search is given terms that are made here.
"""

import re
import unicodedata
from functools import cache

from inbound.text.phrases import ascii_words
from inbound.text.stop_words import STOP_WORDS

MAX_KEYWORDS = 24
_LONGEST_WORD = 40
# Without their s, these are other common words.
_NO_PLURALS = frozenset({"news", "https", "mars", "windows", "economics", "goods", "lens", "loss", "mass"})

# Thai, Lao, kana, Han and Hangul, where no space shows where a word ends.
_UNSPACED = "\u0e01-\u0eff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_ACCENTS = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u065f]")
# To `\w`, the vowel signs of Indic scripts and Thai are no letters. The tail keeps C++ and C# from C.
_WORD = re.compile(rf"[\w\u0900-\u0963\u0966-\u0eff]{{1,{_LONGEST_WORD}}}(?:\+\+|#)?")
_FOLDABLE = re.compile("[\u00e0-\u024f\u0390\u03ac-\u03b0\u03c2\u03ca-\u03ceйёїў\u1e00-\u1fff\uff10-\uff5a]")
_HIRAGANA = re.compile(r"[\u3041-\u309f]+")  # alone, it is mostly grammar


def terms(text: str) -> list[str]:
    """Words without case or accents. Unspaced text gives a pair of characters at each position."""
    words = None if "+" in text or "#" in text or "_" in text else ascii_words(text)
    if words and max(map(len, words)) <= _LONGEST_WORD:
        return words
    return _WORD.findall(_UNSPACED_RUN.sub(_pairs, _folded(text)))


def folded_in_place(text: str) -> str:
    """Without case or accents, as far as that leaves every character where it is."""
    return _FOLDABLE.sub(lambda found: _folded_letter(found[0]), text.replace("İ", "i").lower())


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))


@cache
def _folded_letter(letter: str) -> str:
    return folded if len(folded := _folded(letter)) == 1 else letter


def keywords(title_terms: list[str]) -> list[str]:
    return [
        term
        for term in dict.fromkeys(title_terms)
        if term not in STOP_WORDS
        and len(term) > 1
        and not term.isdecimal()
        and (term.isascii() or not _HIRAGANA.fullmatch(term))
    ][:MAX_KEYWORDS]


def singular(term: str) -> str:
    """Not always a word, but the same for a plural in -s and its singular."""
    return term.removesuffix("s") if len(term) > 3 and term not in _NO_PLURALS else term


def is_unspaced(term: str) -> bool:
    return bool(_UNSPACED_RUN.match(term))


def _pairs(run: re.Match[str]) -> str:
    text = run[0]
    return f" {' '.join(text[start : start + 2] for start in range(len(text)))} "
