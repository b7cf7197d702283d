"""When this browser last visited the list. A visit ends after a pause, so a reload leaves new stories new."""

from datetime import UTC, datetime, timedelta

from starlette.requests import Request
from starlette.responses import Response

PAUSE = timedelta(minutes=30)
REMEMBERED = timedelta(days=400)  # the most that a browser allows

_BEFORE_THIS_VISIT = "inbound_new_since"  # expires with the pause
_LAST_SEEN = "inbound_last_seen"


def last_visit(request: Request, now: datetime) -> datetime:
    remembered = request.cookies.get(_BEFORE_THIS_VISIT) or request.cookies.get(_LAST_SEEN, "")
    try:
        return datetime.fromtimestamp(float(remembered), UTC)
    except (ValueError, OverflowError, OSError):
        return now


def note_visit(response: Response, last_visit: datetime, now: datetime) -> None:
    for name, moment, lifetime in (_BEFORE_THIS_VISIT, last_visit, PAUSE), (_LAST_SEEN, now, REMEMBERED):
        response.set_cookie(name, str(moment.timestamp()), int(lifetime.total_seconds()), httponly=True)
