"""The words of a story, as numbers that are quick to store and compare."""

import re
import struct
from collections.abc import Sequence
from zlib import crc32

from inbound.text.terms import is_unspaced, keywords, singular, terms

LEAST_SUMMARY_WORDS = 3
PACKED_TYPE = "<i4"  # numpy's name for what `pack_numbers` writes

_CHARACTERS_IN_A_WORD = 2  # where no space ends one, each character gives a term
_NAME_WITH_A_DOT = re.compile(r"(?<![\w-])[\w-]+(?:\.[A-Za-z][\w-]*)+", re.ASCII)


def telling_summary(summary: str | None) -> str | None:
    """None for a line like "example.org | 12 points", by which all the stories of a digest would be alike."""
    words = [term for term in terms(_NAME_WITH_A_DOT.sub(" ", summary or "")) if not term[0].isdigit()]
    count = sum(1 / _CHARACTERS_IN_A_WORD if is_unspaced(term) else 1 for term in words)
    return summary if count >= LEAST_SUMMARY_WORDS else None


def numbered_words(*texts: str | None) -> dict[int, str]:
    words = (word for text in texts for word in keywords(terms(text or "")))
    return {crc32(singular(word).encode()) >> 1: word for word in words}


def pack_words(*texts: str | None) -> bytes:
    return pack_numbers(sorted(numbered_words(*texts)))


def pack_numbers(numbers: Sequence[int]) -> bytes:
    """psycopg takes ten times as long over an array."""
    return struct.pack(f"<{len(numbers)}i", *numbers)


def unpack_numbers(packed: bytes) -> list[int]:
    return [number for (number,) in struct.iter_unpack("<i", packed)]
