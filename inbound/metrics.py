"""Counts made by this process since they were last added to the database's totals."""

import bisect
import math
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

STAGE_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, 60.0, math.inf)


class Series(NamedTuple):
    name: str
    label: str
    bucket: float = 0.0


unsaved: defaultdict[Series, float] = defaultdict(float)


def count(name: Literal["accepts", "attempts"], outcome: str) -> None:
    unsaved[Series(name, outcome)] += 1


def observe(stage: str, seconds: float, mails: int = 1) -> None:
    """Count each mail's share of a duration in its own bucket alone; the exposition accumulates them."""
    bucket = STAGE_BUCKETS[bisect.bisect_left(STAGE_BUCKETS, seconds / mails)]
    unsaved[Series("stage_count", stage, bucket)] += mails
    unsaved[Series("stage_seconds", stage)] += seconds


@contextmanager
def timed(stage: str, mails: int = 1) -> Iterator[None]:
    began = time.perf_counter()
    try:
        yield
    finally:
        observe(stage, time.perf_counter() - began, mails)
