"""Job kinds as data, so that enqueueing one needs no import of the code that runs it."""

from dataclasses import dataclass, replace

# Higher runs first. A fetch steps over jobs that are not yet due, so an import's many retries go last.
UPKEEP, LIVE, BULK, LATER, RETRY = 10, 0, -10, -15, -20

# Every job ends within this time, or the reconciler takes it for lost.
TIME_LIMIT_SECONDS = 60


@dataclass(frozen=True, slots=True)
class JobKind:
    task: str
    queue: str
    priority: int

    def unbatched(self) -> "JobKind":
        """Batches lease jobs by their exact priority, so a job one step lower always runs by itself."""
        return replace(self, priority=self.priority - 1)


PROCESS = JobKind("inbound_process", "inbound", LIVE)
PROCESS_IMPORT = replace(PROCESS, priority=BULK)
RECONCILE = JobKind("reconcile", "maintenance", UPKEEP)
PRUNE = JobKind("prune", "maintenance", UPKEEP)
RESCORE = JobKind("rescore", "ranking", UPKEEP)
INDEX_TEXTS = JobKind("index_texts", "maintenance", LATER)
FEATURES = JobKind("features", "ranking", LATER)
FETCH_MODEL = JobKind("fetch_model", "ranking", LATER)
EXPIRE = JobKind("expire", "maintenance", LATER)
FORGET = JobKind("forget", "maintenance", UPKEEP)

# The later jobs that follow stored mail.
AFTER_STORING: tuple[JobKind, ...] = (FEATURES, INDEX_TEXTS)
