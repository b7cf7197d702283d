"""Looks for any of many phrases in a text, at the cost of one set operation."""

import re

_WORD = re.compile(r"[\w\u0900-\u0dff\u0e31-\u0e4e]+")  # Indic and Thai vowel signs are part of a word
# Thai, Japanese, Chinese and Korean join words or their particles without spaces.
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
IDEOGRAPH = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_ASCII = bytes(range(128))
_ASCII_WORDS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
# Dashes, quotation marks, bullets, arrows and emoji.
_SIGNS = re.compile(
    r"[\u00a9\u00ab\u00ae\u00b7\u00bb\u2010-\u2027\u2190-\u21ff\u2600-\u2775\ufe0f\U0001f300-\U0001faff]*"
)
_LONGEST = 400


def ascii_words(text: str) -> list[str] | None:
    """The lower-case words, several times sooner than a pattern finds them. None if one may not be ASCII."""
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    data = text.encode("utf-8", "replace")
    if _SIGNS.fullmatch(data.translate(None, _ASCII).decode()):
        return data.translate(_ASCII_WORDS).decode().split()
    return None


class Words:
    """A text reduced to its lower-case words. `count` allows for scripts that have no spaces."""

    __slots__ = ("count", "text", "unspaced", "words")

    def __init__(self, text: str) -> None:
        text = text[:_LONGEST]
        self.unspaced = False
        if (words := ascii_words(text)) is None:
            words = _WORD.findall(text.casefold().replace("_", " "))
            self.unspaced = _UNSPACED.search(text) is not None
        self.words, self.text, self.count = words, " ".join(words), len(words)
        if self.unspaced:
            self.count = max(self.count, len(IDEOGRAPH.findall(text)) // 2)

    @property
    def letters(self) -> str:
        return "".join(self.words)


class Phrases:
    """A table of phrases, with commas or line ends between them."""

    def __init__(self, table: str) -> None:
        self._table = table
        phrases = [words for words in map(Words, re.split(r"[,\n]", table)) if words.words]
        self._whole = frozenset(phrase.text for phrase in phrases)
        self._unspaced = tuple(phrase.text for phrase in phrases if phrase.unspaced)
        self._by_first_word: dict[str, tuple[str, ...]] = {}
        self._by_key: dict[str, list[str]] = {}  # the longest word is seldom a common one
        for phrase in phrases:
            first, padded = phrase.words[0], f" {phrase.text} "
            self._by_first_word[first] = (*self._by_first_word.get(first, ()), padded)
            self._by_key.setdefault(max(phrase.words, key=len), []).append(padded)
        self._keys = frozenset(self._by_key)

    def __or__(self, other: "Phrases") -> "Phrases":
        return Phrases(f"{self._table}\n{other._table}")

    def is_all_of(self, label: Words) -> bool:
        return label.text in self._whole

    def opens(self, label: Words) -> bool:
        """Where words are not spaced the verb tends to come last, so either end counts."""
        if label.unspaced and (label.text.startswith(self._unspaced) or label.text.endswith(self._unspaced)):
            return True
        candidates = self._by_first_word.get(label.words[0]) if label.words else None
        return candidates is not None and f" {label.text} ".startswith(candidates)

    def occurs_in(self, label: Words) -> bool:
        if not self._keys.isdisjoint(label.words):
            padded = f" {label.text} "
            for word in self._keys.intersection(label.words):
                for phrase in self._by_key[word]:
                    if phrase in padded:
                        return True
        return label.unspaced and any(phrase in label.text for phrase in self._unspaced)
