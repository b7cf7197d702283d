"""The reader's time zone, which their browser names when they sign in."""

from datetime import UTC, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from starlette.requests import Request

COOKIE = "inbound_time_zone"

known_zones = cache(available_timezones)


def zone_of(request: Request) -> tzinfo:
    name = request.cookies.get(COOKIE)
    return ZoneInfo(name) if name and name in known_zones() else UTC
