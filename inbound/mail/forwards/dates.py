"""Reads a date as a mail program writes it for people, such as "Di., 15. Dez. 2026 um 09:30 Uhr"."""

import re
from datetime import datetime

from inbound.mail import headers

# dateparser takes over a second to try all that it knows.
_LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs sk hu ro hr tr el ru uk he ar id vi zh zh-Hant ja ko"
_AMBIGUOUS = re.compile(r"(?<![\d/])0?(\d|1[0-2])/(?!0?\1/)0?(?:\d|1[0-2])/")
_ENGLISH = re.compile(
    r"(?P<day>[\w, ]+ \d{4}),? (?:at )?(?P<hour>\d\d?)(?P<rest>(?::\d\d){1,2}) ?(?P<half>[AP]M)?"
    r"(?P<zone> (?:GMT|UTC|[ECMP][SD]T|[+-]\d{4}))?"
)
_YEAR_AND_TIME = re.compile(r"\d{4}.*\d[:.]\d\d")


def written_date(value: str) -> datetime | None:
    """None for a date that cannot be read, or can be read in two ways, as 01/02/2026 can."""
    if len(value) > 100 or _AMBIGUOUS.search(value) or not _YEAR_AND_TIME.search(value):
        return None
    if english := _ENGLISH.fullmatch(value):
        hour = int(english["hour"])
        hour = hour % 12 + 12 * (english["half"] == "PM") if english["half"] else hour
        if moment := headers.date(f"{english['day']} {hour}{english['rest']}{english['zone'] or ''}"):
            return moment
    import dateparser  # its first use takes a third of a second

    try:
        moment = dateparser.parse(value, languages=_LANGUAGES.split(), settings={"STRICT_PARSING": True})
        return headers.plausible(moment) if moment else None
    except (ValueError, OverflowError):
        return None
