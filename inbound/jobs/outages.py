"""Saying in one line what Procrastinate says in several tracebacks when the database goes away."""

import logging

from procrastinate.utils import causes

from inbound.db.pool import is_outage
from inbound.errors import describe


def outage_behind(error: BaseException | None) -> str | None:
    return next((describe(cause) for cause in causes(error) if is_outage(cause)), None)


class BriefOutages(logging.Filter):
    """For a handler. Any other error keeps its traceback."""

    QUIET_SECONDS = 5

    def __init__(self) -> None:
        super().__init__()
        self._said_at = 0.0

    def filter(self, record: logging.LogRecord) -> bool:
        if not (record.exc_info and (outage := outage_behind(record.exc_info[1]))):
            return True
        if record.created - self._said_at < self.QUIET_SECONDS:
            return False
        self._said_at = record.created
        record.msg, record.args, record.exc_info = "The database failed: %s", (outage,), None
        return True
