"""Reads a date as a mail program writes it for people, such as "Di., 15. Dez. 2026 um 09:30 Uhr"."""

import re
from datetime import datetime

from inbound.mail import headers
from inbound.mail.forwards.words import MONTHS

_TIME = re.compile(r"(\d{1,2}):(\d\d)(?::(\d\d))?")
_AFTERNOON = re.compile(r"(?<![a-z])p\.? ?m\b|下午|午後|오후")
_MORNING = re.compile(r"(?<![a-z])a\.? ?m\b|上午|午前|오전")
_OFFSET = re.compile(r"(?:gmt|utc| )([+-])(\d\d?):?(\d\d)?$")
_ZONES = {"cet": "+0100", "mez": "+0100", "cest": "+0200", "mesz": "+0200", "bst": "+0100", "jst": "+0900"}
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)")
_DOTTED = re.compile(r"(\d\d?)\.(\d\d?)\.(\d{4})")
_ENGLISH_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"


def written_date(value: str) -> datetime | None:
    """None for a date that cannot be read, or can be read in two ways, as 01/02/2026 can."""
    value = value[:200].lower().strip()
    time = _TIME.search(value)
    day = _day(_TIME.sub("", _OFFSET.sub("", value)))
    if not (time and day and 1 <= day[1] <= 12):
        return None
    hour = int(time[1])
    if _AFTERNOON.search(value):
        hour = hour % 12 + 12
    elif _MORNING.search(value):
        hour %= 12
    month = _ENGLISH_MONTHS.split()[day[1] - 1]
    return headers.date(f"{day[2]} {month} {day[0]} {hour}:{time[2]}:{time[3] or 0} {_zone(value)}")


def _zone(value: str) -> str:
    if offset := _OFFSET.search(value):
        return f"{offset[1]}{offset[2]:0>2}{offset[3] or '00'}"
    name = value.split()[-1]
    return _ZONES.get(name, name) if name.isalpha() else "UTC"


def _day(value: str) -> tuple[int, int, int] | None:
    """Year, month and day."""
    if match := _YEAR_FIRST.search(value):
        return int(match[1]), int(match[2]), int(match[3])
    if match := _DOTTED.search(value):
        return int(match[3]), int(match[2]), int(match[1])
    words = re.findall(r"[^\W\d]+", value)
    months = [number for word in words for number, starts in enumerate(MONTHS, 1) if word.startswith(starts)]
    year, day = re.search(r"\b\d{4}\b", value), re.search(r"\b\d\d?\b", value)
    # A weekday, which comes first, can look like a month: "mardi", "martes".
    return (int(year[0]), months[-1], int(day[0])) if year and months and day else None
