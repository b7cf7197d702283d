"""Keeping the processes that run all day small."""

import contextlib
import sys
from collections.abc import Iterator

# Without these, glibc keeps for each process and thread the most memory that it ever used.
FRUGAL_MALLOC = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": str(2**20),
    "MALLOC_TRIM_THRESHOLD_": str(2**21),
}


@contextlib.contextmanager
def without_rich() -> Iterator[None]:
    """structlog and httpx load rich if they can, for output that we never ask of them. It takes 5 MB."""
    if "rich" in sys.modules:
        yield
        return
    sys.modules["rich"] = None  # type: ignore[assignment]  # Python's own mark of a module that is missing
    try:
        yield
    finally:
        del sys.modules["rich"]


def give_back_freed_memory() -> None:
    """By itself, glibc gives back only what lies at the end of its heap."""
    import ctypes

    with contextlib.suppress(AttributeError):  # another C library
        ctypes.CDLL(None).malloc_trim(0)
