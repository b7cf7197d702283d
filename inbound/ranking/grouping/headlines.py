"""What grouping compares of a link: its words, its address, and the marks that tell it from a sequel."""

import re
import sys
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from urllib.parse import unquote, urlsplit

from inbound.text.stop_words import STOP_WORDS
from inbound.text.terms import terms

# So many letters of a word are compared, which makes "release" and "released" one in any language.
STEM_LENGTH = 5

# What comes and goes as a title is retold: "Show HN:", "Announcing", "[pdf]", "(2014)", "(4 minute read)".
_LABELS = re.compile(
    r"^(?:show hn:|launch hn:|announcing|introducing)| (?:is )?released$|\[\w+\]"
    r"|\((?:(?:19|20)\d\d|\d+ min\w*(?: \w+)?|github repo|website|video|pdf)\)$",
    re.IGNORECASE,
)
_ORDINALS = {
    word: str(number)
    for words in ("one two three four five six seven eight nine ten", "i ii iii iv v vi vii viii ix x")
    for number, word in enumerate(words.split(), 1)
}
_MONTHS = (
    "january|february|march|april|june|july|august|september|october|november|december"  # "may" is a verb
)
_PART = re.compile(
    rf"(?:\b(?:part|pt|episode|ep|chapter|issue|vol|volume|day|week|teil|partie|parte)\b\.? ?#?|#"
    r"|[(\[](?=\d+(?:/| of )\d+[)\]])| (?=(?:ii|iii|iv)$))"  # "(2/3)", and a closing "II"
    rf"(\d+|{'|'.join(_ORDINALS)})\b|\b(q[1-4]|{_MONTHS})\b"
)
_STAGE = re.compile(r"\b(alpha|beta|preview|rc|release candidate)(?:\b|(?=\d))")
# Not an amount, such as "$3.6B", "40%", "9 KB" or "36,000": two reports round those differently.
_NUMBER = re.compile(
    r"(?<![\w$€£.,])v?(\d+(?:\.\d+)*)(?![\w%]|[.,]\d| (?:[mb]illion|percent|[kmgt]b\b|ms\b))"
)
_SECTION = re.compile(
    r"\b(?:(?:this|last|next|of the) (?:week|month|day)|today'?s|weekly|monthly|round-?up|ask hn)\b"
    r"|^the (?:week|month) in |^(?:\S+ ){0,3}(?:links|news|jobs|hits|reads|picks|events|updates)$"
)
_HOW_TO = re.compile(r"\b(?:how to|guide|tutorial|getting started|introduction to|tips)\b")
_REPLY = re.compile(r"^re:|\b(?:correction|response|reply|rebuttal|responds|denies|is not|isn.?t)\b")
_NEGATION = re.compile(r"\b(?:not|never)\b|n['’]t\b")
# One or two words and perhaps a version, alone or before a tagline: "Quillbase 2: A tiny queue".
_NAME = re.compile(r"([^\s,:]+(?: [^\s\d,:]+)??)(?: v?\d[\d.]*)?(?:$|[:,] | [-–—|] )")


@dataclass(frozen=True)
class Headline:
    id: int
    story_id: int
    title: str
    summary: str | None
    url: str
    site: str | None  # None behind an opaque tracker
    publications: frozenset[int]
    seen: datetime

    @cached_property
    def text(self) -> str:
        return _LABELS.sub("", self.title).strip().casefold()

    @property
    def whole_text(self) -> str:
        return f"{self.text}. {self.summary}" if self.summary else self.text

    @cached_property
    def words(self) -> tuple[str, ...]:
        return _stems(self.text)

    @cached_property
    def slug(self) -> tuple[str, ...]:
        """The words of the address's wordiest segment, which are often the author's own title."""
        segments = unquote(urlsplit(self.url).path).split("/") if self.site else []
        return max((_stems(segment.replace("_", " ")) for segment in segments), key=len, default=())

    @cached_property
    def details(self) -> tuple[str, ...]:
        owner = (self.site or "").rpartition(".")[0]  # an editor says whose article it is
        return _stems(f"{owner} {self.summary or ''}")

    @property
    def vocabulary(self) -> frozenset[str]:
        """Not kept, since a set takes ten times the memory of its words."""
        return frozenset(self.words + self.slug + self.details)

    @cached_property
    def instalment(self) -> frozenset[str]:
        """Its part, month or stage of release. A first part often goes without a number."""
        parts = {_ORDINALS.get(number, number) or period for number, period in _PART.findall(self.text)}
        stages = {stage.replace("release candidate", "rc") for stage in _STAGE.findall(self.text)}
        return frozenset(parts | stages)

    @cached_property
    def numbers(self) -> frozenset[str]:
        return frozenset(re.sub(r"(\.0)+$", "", number) for number in _NUMBER.findall(self.text))

    @cached_property
    def name(self) -> frozenset[str]:
        match = _NAME.match(self.text)
        return frozenset(_stems(match[1]) if match else ())

    @property
    def is_negative(self) -> bool:
        return bool(_NEGATION.search(self.text))

    @property
    def is_how_to(self) -> bool:
        return bool(_HOW_TO.search(self.text))

    @property
    def is_section(self) -> bool:
        return bool(_SECTION.search(self.text))


def are_sequels(one: Headline, other: Headline) -> bool:
    """Whether they name different releases or parts, or one answers the other."""
    if bool(_REPLY.search(one.text)) != bool(_REPLY.search(other.text)):
        return True
    if one.instalment != other.instalment and one.instalment | other.instalment != {"1"}:
        return True
    return bool(one.numbers - other.numbers and other.numbers - one.numbers)


def _stems(text: str) -> tuple[str, ...]:
    words = (
        _ORDINALS.get(word, word) if len(word) > 2 else word for word in terms(text) if word not in STOP_WORDS
    )
    stems = (word[:STEM_LENGTH].removesuffix("s") or word for word in words if word != "0")
    return tuple(dict.fromkeys(map(sys.intern, stems)))
