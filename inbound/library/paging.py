"""Keyset paging. A cursor holds the sort key and id of the last item, and the name of the order."""

import base64
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Generic, TypeVar

T = TypeVar("T")
Key = TypeVar("Key")

PAGE_SIZE = 50
MAX_PAGE_SIZE = 1000
MAX_ID = 2**63 - 1


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: list[T]
    next: str | None


class BadCursor(ValueError):
    def __init__(
        self, why: str = "this is not a cursor of this list. Pass the `next` of the page before."
    ) -> None:
        super().__init__(f"after: {why}")


def page_of(rows: list[T], limit: int, order: str, position: Callable[[T], tuple[object, int]]) -> Page[T]:
    """`rows` were asked for with one more than `limit`, which tells whether a next page exists."""
    if len(rows) <= limit:
        return Page(rows, None)
    return Page(rows[:limit], write_cursor(order, *position(rows[limit - 1])))


def page_in_memory(items: list[T], limit: int, after: str | None, key: Callable[[T], str]) -> Page[T]:
    """For a list that is short enough to read whole. `key` is unique, and gives the order."""
    last = read_cursor(after, "list", str)[0] if after else ""
    rest = sorted((item for item in items if key(item) > last), key=key)
    return page_of(rest, limit, "list", lambda item: (key(item), 0))


def descending(row_id: int) -> str:
    return f"{MAX_ID - row_id:020}"


async def every_item(
    fetch: Callable[[int, str | None], Awaitable[Page[T]]], limit: int | None = None
) -> AsyncIterator[T]:
    """`fetch` takes a page size and a cursor."""
    left, after = limit or MAX_ID, None
    while left:
        page = await fetch(min(left, MAX_PAGE_SIZE), after)
        for item in page.items:
            yield item
        after = page.next
        left = left - len(page.items) if after else 0


def write_cursor(order: str, key: object, row_id: int) -> str:
    return base64.urlsafe_b64encode(f"{order}|{row_id}|{key}".encode()).decode().strip("=")


def read_cursor(cursor: str, order: str, read_key: Callable[[str], Key]) -> tuple[Key, int]:
    try:
        name, row_id, key = base64.urlsafe_b64decode(cursor + "==").decode().split("|", 2)
        if name == order and 0 <= int(row_id) <= MAX_ID:
            return read_key(key), int(row_id)
    except (ValueError, OverflowError):
        pass
    raise BadCursor


def read_time(key: str) -> datetime:
    return datetime.fromisoformat(key).astimezone(UTC)
