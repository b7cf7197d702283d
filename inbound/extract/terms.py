"""Text as the terms that search and ranking compare.

PostgreSQL's own parser folds case by the server's locale and takes a whole Chinese or Japanese
sentence for one word, so its text search is given terms that are made here.
"""

import re
import unicodedata

from inbound.extract.stop_words import STOP_WORDS

MAX_KEYWORDS = 24

# Thai, Lao, kana, Han and Hangul, where no space shows where a word ends.
_UNSPACED = "\u0e01-\u0eff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_ACCENTS = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u065f]")
# To `\w`, the vowel signs of Indic scripts and Thai are no letters. The tail keeps C++ and C# from C.
_WORD = re.compile(r"[\w\u0900-\u0963\u0966-\u0eff]{1,40}(?:\+\+|#)?")
_NO_TOPIC = re.compile(r".|\d+|[\u3041-\u309f]+")  # hiragana alone is mostly grammar


def terms(text: str) -> list[str]:
    """Words without case or accents. Unspaced text gives a pair of characters at each position."""
    if text.isascii():
        return _WORD.findall(text.lower())
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()))
    return _WORD.findall(_UNSPACED_RUN.sub(_pairs, plain))


def keywords(title_terms: list[str]) -> list[str]:
    topical = (term for term in title_terms if term not in STOP_WORDS and not _NO_TOPIC.fullmatch(term))
    return list(dict.fromkeys(topical))[:MAX_KEYWORDS]


def is_unspaced(term: str) -> bool:
    return bool(_UNSPACED_RUN.match(term))


def _pairs(run: re.Match[str]) -> str:
    text = run[0]
    return f" {' '.join(text[start : start + 2] for start in range(len(text)))} "
