"""Keyset paging. A cursor holds the sort key and id of the last item, and the name of the order."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Generic, TypeVar

T = TypeVar("T")
Key = TypeVar("Key")

PAGE_SIZE = 50
MAX_ID = 2**63 - 1


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: list[T]
    next: str | None


class BadCursor(ValueError):
    def __init__(self) -> None:
        super().__init__("after: this is not a cursor of this list. Pass the `next` of the page before.")


def page_of(rows: list[T], limit: int, order: str, position: Callable[[T], tuple[object, int]]) -> Page[T]:
    """`rows` were asked for with one more than `limit`, which tells whether a next page exists."""
    if len(rows) <= limit:
        return Page(rows, None)
    key, row_id = position(rows[limit - 1])
    return Page(
        rows[:limit], base64.urlsafe_b64encode(f"{order}|{key}|{row_id}".encode()).decode().strip("=")
    )


def read_cursor(cursor: str, order: str, read_key: Callable[[str], Key]) -> tuple[Key, int]:
    try:
        name, key, row_id = base64.urlsafe_b64decode(cursor + "==").decode().split("|")
        if name == order and 0 <= int(row_id) <= MAX_ID:
            return read_key(key), int(row_id)
    except (ValueError, OverflowError):
        pass
    raise BadCursor


def read_time(key: str) -> datetime:
    return datetime.fromisoformat(key).astimezone(UTC)
