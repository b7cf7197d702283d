"""Saying in one line what libraries say in several tracebacks when the database goes away."""

import logging

from inbound.db.pool import is_outage
from inbound.errors import describe


def _outage_behind(error: BaseException | None) -> str | None:
    while error and not is_outage(error):
        error = error.__cause__ or error.__context__
    return describe(error) if error else None


class BriefOutages(logging.Filter):
    """For a handler. Any other error keeps its traceback."""

    QUIET_SECONDS = 5

    def __init__(self) -> None:
        super().__init__()
        self._said_at = 0.0

    def filter(self, record: logging.LogRecord) -> bool:
        outage = _outage_behind(record.exc_info[1]) if record.exc_info else None
        if not outage and record.name != "psycopg.pool":  # which reports every try to connect
            return True
        if record.created - self._said_at < self.QUIET_SECONDS:
            return False
        self._said_at = record.created
        if outage:
            record.msg, record.args, record.exc_info = "The database failed: %s", (outage,), None
        return True
