"""What the trust stages find out about a mail, and what they conclude."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from inbound.text.clean import printable

# The words of RFC 8601, and "unchecked" for what could not be asked.
Result = Literal[
    "pass", "fail", "softfail", "neutral", "none", "policy", "temperror", "permerror", "unchecked"
]
Policy = Literal["none", "quarantine", "reject"]
Verdict = Literal["accepted", "flagged", "held"]

_SEVERITY: tuple[Verdict, ...] = ("accepted", "flagged", "held")
MAX_REASONS = 12
MAX_REASON_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Check:
    """An SPF or DKIM result, and the domain that it speaks for."""

    result: Result
    domain: str | None = None


@dataclass(frozen=True, slots=True)
class Authentication:
    """`from_address` is the message's own From in lower case; None if it names no sender or several."""

    spf: Result = "unchecked"
    dkim: Result = "unchecked"
    dmarc: Result = "unchecked"
    from_address: str | None = None
    policy: Policy | None = None


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict = "accepted"
    reasons: tuple[str, ...] = ()


class Sign(Enum):
    """What the built-in detector looks for."""

    HIDDEN_INSTRUCTION = auto()
    POSSIBLE_INSTRUCTION = auto()
    TAG_INSTRUCTION = auto()
    TAG_TEXT = auto()
    TOO_MUCH_HIDDEN = auto()
    LOOK_ALIKE = auto()
    DISGUISED = auto()
    CREDENTIALS = auto()
    MIXED_SCRIPTS = auto()


@dataclass(frozen=True, slots=True)
class Finding:
    """For a link, `host` is where it leads and `shown` the site that its text names."""

    sign: Sign
    host: str | None = None
    shown: str | None = None


@dataclass(frozen=True)  # with slots it would be slow to pickle
class Evidence:
    """The little that detectors need of a mail. The texts are filled only for a remote detector."""

    findings: tuple[Finding, ...] = ()
    visible_text: str = ""
    hidden_text: str = ""


class DetectorFailure(Exception):
    """A detector has no verdict. The message is shown to the owner, so it holds no secret."""


def combine(judgements: Iterable[Judgement]) -> Judgement:
    """The worst verdict with all reasons, gravest first, each fit to be stored and shown."""
    ranked = sorted(judgements, key=lambda judgement: -_SEVERITY.index(judgement.verdict))
    reasons = dict.fromkeys(
        printable(reason[:MAX_REASON_LENGTH]) for judgement in ranked for reason in judgement.reasons
    )
    return Judgement(ranked[0].verdict if ranked else "accepted", tuple(reasons)[:MAX_REASONS])
