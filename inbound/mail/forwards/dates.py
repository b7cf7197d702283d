"""Reads a date as a mail program writes it for people, such as "Di., 15. Dez. 2026 um 09:30 Uhr"."""

import re
from datetime import datetime

from inbound.mail import headers

# dateparser takes over a second to try all that it knows.
_LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs sk hu ro hr tr el ru uk he ar id vi zh zh-Hant ja ko"
_AMBIGUOUS = re.compile(r"(?<![\d/])0?(\d|1[0-2])/(?!0?\1/)0?(?:\d|1[0-2])/")
_YEAR_AND_TIME = re.compile(r"\d{4}.*\d[:.]\d\d")


def written_date(value: str) -> datetime | None:
    """None for a date that cannot be read, or can be read in two ways, as 01/02/2026 can."""
    if len(value) > 100 or _AMBIGUOUS.search(value) or not _YEAR_AND_TIME.search(value):
        return None
    import dateparser  # slow to import

    try:
        moment = dateparser.parse(value, languages=_LANGUAGES.split(), settings={"STRICT_PARSING": True})
        return headers.plausible(moment) if moment else None
    except (ValueError, OverflowError):
        return None
