"""Reading the totals that all processes have counted."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate

from inbound.errors import Reason
from inbound.metrics import STAGE_BUCKETS, Series

# Listed even at zero, so that a monitor sees the first one as a rise.
_OUTCOMES = {
    "accepts": ("new", "duplicate", *(reason.value for reason in Reason)),
    "attempts": ("processed", "noop", "retried", "failed"),
}
_STAGE_ORDER = {"accept": 0, "read": 1, "authenticate": 2, "screen": 3, "persist": 4}


@dataclass(frozen=True, slots=True)
class StageTime:
    name: str
    count: int
    total_seconds: float
    mean_seconds: float
    within: tuple[int, ...]  # how many ended within each of metrics.STAGE_BUCKETS


def outcomes(totals: Mapping[Series, float], name: str) -> dict[str, int]:
    counted = {series.label: int(total) for series, total in totals.items() if series.name == name}
    return dict.fromkeys(_OUTCOMES[name], 0) | counted


def stage_times(totals: Mapping[Series, float]) -> tuple[StageTime, ...]:
    stages = []
    names = sorted({series.label for series in totals if series.name == "stage_count"})
    for name in sorted(names, key=lambda name: _STAGE_ORDER.get(name, len(_STAGE_ORDER))):
        counts = (int(totals.get(Series("stage_count", name, bound), 0)) for bound in STAGE_BUCKETS)
        within = tuple(accumulate(counts))
        seconds = totals.get(Series("stage_seconds", name), 0.0)
        stages.append(StageTime(name, within[-1], seconds, seconds / max(within[-1], 1), within))
    return tuple(stages)
