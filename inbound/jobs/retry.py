"""How a job asks for its next attempt."""

from datetime import UTC, datetime, timedelta

from procrastinate import BaseRetryStrategy, RetryDecision
from procrastinate.jobs import Job

from inbound.jobs.kinds import BULK, PROCESS, RETRY

OUTAGE_RETRY_SECONDS = 5.0


class TryAgain(Exception):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"next attempt in {seconds:g} s")
        self.seconds = seconds


class RetryWhenAsked(BaseRetryStrategy):
    """Never gives up: the intake row counts the attempts, since not all of them are the mail's fault."""

    def get_retry_decision(self, *, exception: BaseException, job: Job) -> RetryDecision:
        seconds = exception.seconds if isinstance(exception, TryAgain) else OUTAGE_RETRY_SECONDS
        priority = PROCESS.unbatched().priority if job.priority > BULK else RETRY
        return RetryDecision(retry_at=datetime.now(UTC) + timedelta(seconds=seconds), priority=priority)
