"""The errors that callers tell apart. Any other exception means "try again later"."""

import re
from enum import Enum

from inbound.text.clean import printable


class Reason(Enum):
    BAD_TOKEN = "bad-token"
    RATE_LIMITED = "rate-limited"
    WRONG_TYPE = "wrong-type"
    TOO_SLOW = "too-slow"
    EMPTY = "empty"
    NO_MESSAGE = "no-message"  # a provider's request that does not hold one
    TOO_LARGE = "too-large"
    UNAVAILABLE = "unavailable"


class Refusal(Exception):
    """A message was not taken. Each entrance says so in its own protocol."""

    def __init__(self, reason: Reason, detail: str, retry_after: int | None = None) -> None:
        super().__init__(detail)
        self.reason = reason
        self.retry_after = retry_after


class PermanentFailure(Exception):
    """No retry can succeed, so the intake becomes a dead letter at once."""


class Crash(Exception):
    """The parser process raised an error or died."""


class SetupError(Exception):
    """The operator has to act. The message is one line that says how."""


def describe(error: BaseException) -> str:
    """One short line that is safe to store and to log, though an error may quote the mail."""
    line = str(error)[:300].partition("\n")[0]
    line = printable(re.sub(r"https?://\S+", "<url>", line))
    if isinstance(error, PermanentFailure | SetupError):
        return line
    return f"{type(error).__name__}: {line}" if line else type(error).__name__
