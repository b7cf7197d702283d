import logging

import psycopg
from procrastinate.exceptions import ConnectorException

from inbound.db.outages import BriefOutages


def test_an_outage_is_logged_once_and_briefly_and_a_bug_in_full(caplog):
    logger = logging.Logger("procrastinate")
    logger.addHandler(caplog.handler)
    logger.addFilter(BriefOutages())
    outage = ConnectorException()
    outage.__cause__ = psycopg.OperationalError("the server left")

    for error in (outage, outage, ZeroDivisionError()):
        logger.error("Side task failed", exc_info=error)

    assert [(record.getMessage(), bool(record.exc_info)) for record in caplog.records] == [
        ("The database failed: OperationalError: the server left", False),
        ("Side task failed", True),
    ]
