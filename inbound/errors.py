"""The errors that callers tell apart. Any other exception means "try again later"."""

from enum import Enum


class Reason(Enum):
    EMPTY = "empty"
    TOO_LARGE = "too-large"
    UNAVAILABLE = "unavailable"


class Refusal(Exception):
    """A message was not taken. Each entrance says so in its own protocol."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


class PermanentFailure(Exception):
    """No retry can succeed, so the intake becomes a dead letter at once."""


class SetupError(Exception):
    """The operator has to act. The message is one line that says how."""
