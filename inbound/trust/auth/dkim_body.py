"""DKIM body hashes (RFC 6376, 3.4.3 and 3.4.4).

dkimpy canonicalises the body again for every signature, in time quadratic in a run of blanks.
Here each form is made once, in a bounded number of passes.
"""

import hashlib
from dataclasses import dataclass
from functools import cached_property

MAX_BLANK_RUN = 10_000


@dataclass(frozen=True, slots=True)
class BodyHash:
    digest: bytes
    length: int


class Body:
    def __init__(self, content: bytes) -> None:
        self._lines = content.replace(b"\r\n", b"\n")

    @cached_property
    def simple(self) -> BodyHash:
        return _hash(self._lines.rstrip(b"\n") + b"\n")

    @cached_property
    def relaxed(self) -> BodyHash | None:
        """None if a run of blanks is past the limit."""
        lines = self._lines.replace(b"\t", b" ")
        if b" " * MAX_BLANK_RUN in lines:
            return None
        # Each pass halves every run, and unlike a regex keeps no object for each match.
        while len(shorter := lines.replace(b"  ", b" ")) < len(lines):
            lines = shorter
        lines = lines.replace(b" \n", b"\n").rstrip(b" \n")
        return _hash(lines + b"\n" if lines else b"")


def _hash(lines: bytes) -> BodyHash:
    canonical = lines.replace(b"\n", b"\r\n")
    return BodyHash(hashlib.sha256(canonical).digest(), len(canonical))
