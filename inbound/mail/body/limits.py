"""The limits on a mail's body. Each is far above real mail."""

from inbound.errors import PermanentFailure

MAX_CHARACTERS = 37_000_000  # more than a message of the default size limit can hold
MAX_TAGS = 200_000
MAX_LINES = 200_000
MAX_DEPTH = 1_000
MAX_LINKS = 10_000
MAX_ATTRIBUTES = 1_000


def check(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise PermanentFailure(f"The mail is past the limit of {limit:,} {what}.")


def check_size(body: str) -> None:
    check(len(body), MAX_CHARACTERS, "characters in size")


def check_depth(depth: int) -> None:
    check(depth, MAX_DEPTH, "levels of HTML nesting")


def check_links(links: int) -> None:
    check(links, MAX_LINKS, "links")
