"""The pipeline's health, as every process sees it, and what in it needs a person."""

from dataclasses import dataclass

from inbound.db.counters import totals
from inbound.db.pool import Connection
from inbound.operations.status.counts import StageTime, outcomes, stage_times
from inbound.operations.status.gauges import read_gauges
from inbound.operations.status.troubles import Trouble, find_troubles
from inbound.settings import Settings


@dataclass(frozen=True, slots=True)
class Status:
    accepts: dict[str, int]  # by outcome: new, duplicate, or the reason for a refusal
    attempts: dict[str, int]  # by outcome: processed, noop, retried, failed
    stages: tuple[StageTime, ...]
    queue_depth: int  # accepted mail that is not yet processed, retries included
    oldest_wait_seconds: float  # 0 when nothing waits
    dead_letters: int
    held: int
    live_workers: int
    owed_deliveries: int
    given_up_deliveries: int
    problems: tuple[str, ...]  # the troubles that need a person, each with its advice
    troubles: tuple[Trouble, ...]


async def read_status(connection: Connection, settings: Settings) -> Status:
    gauges = await read_gauges(connection)
    troubles = await find_troubles(connection, settings, gauges)
    counted = await totals(connection)
    return Status(
        accepts=outcomes(counted, "accepts"),
        attempts=outcomes(counted, "attempts"),
        stages=stage_times(counted),
        queue_depth=gauges.queue_depth,
        oldest_wait_seconds=gauges.oldest_wait.total_seconds(),
        dead_letters=gauges.dead_letters,
        held=gauges.held,
        live_workers=gauges.live_workers,
        owed_deliveries=gauges.owed_deliveries,
        given_up_deliveries=gauges.given_up_deliveries,
        problems=tuple(str(trouble) for trouble in troubles if trouble.needs_a_person),
        troubles=tuple(troubles),
    )
