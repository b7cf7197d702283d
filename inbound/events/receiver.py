"""One webhook receiver: a signed POST, as Standard Webhooks describes it."""

import asyncio
import contextlib
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx
import orjson
from standardwebhooks.webhooks import Webhook

from inbound.events.deliveries import receiver_id
from inbound.events.outbox import Event

REQUEST_SECONDS = 15.0
LONGEST_PAUSE_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class Failure:
    error: str
    gone: bool = False
    retry_after: float = 0


class Receiver:
    def __init__(self, url: str, secret: str) -> None:
        self.id = receiver_id(url)
        self._url = url
        self._signer = Webhook(secret)
        # httpx times each read, which lets a trickle through, so `send` has a deadline of its own.
        # Keeping no idle connection leaves nothing to close.
        self._client = httpx.AsyncClient(
            headers={"Content-Type": "application/json", "User-Agent": "inbound"},
            timeout=None,
            follow_redirects=False,
            limits=httpx.Limits(max_keepalive_connections=0),
            verify=httpx.create_ssl_context(),
            trust_env=False,
        )

    async def send(self, event: Event) -> Failure | None:
        """Returns None if the receiver took the event, and otherwise why not."""
        body = orjson.dumps(event, option=orjson.OPT_UTC_Z)
        # After a restore an id is used again, and the time keeps a receiver from taking it for a repeat.
        message_id = f"evt_{event.id}_{event.timestamp:%Y%m%d%H%M%S%f}"
        now = datetime.now(UTC)
        headers = {
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(message_id, now, body.decode()),
        }
        try:
            async with (
                asyncio.timeout(REQUEST_SECONDS),
                self._client.stream("POST", self._url, content=body, headers=headers) as response,
            ):
                return None if response.is_success else _refusal(response)  # the body stays unread
        except TimeoutError:
            return Failure(f"No answer within {REQUEST_SECONDS:g} s")
        except Exception as error:
            return Failure(_kind_of(error))


def _refusal(response: httpx.Response) -> Failure:
    asked, seconds = response.headers.get("retry-after", ""), 0.0
    with contextlib.suppress(ValueError, TypeError):  # neither seconds nor a date with a zone
        seconds = float(asked) if asked.isdecimal() else _seconds_until(parsedate_to_datetime(asked))
    gone = response.status_code == httpx.codes.GONE
    return Failure(f"HTTP {response.status_code}", gone, min(max(seconds, 0), LONGEST_PAUSE_SECONDS))


def _seconds_until(moment: datetime) -> float:
    return (moment - datetime.now(UTC)).total_seconds()


def _kind_of(error: BaseException) -> str:
    """The type of the deepest network error. Its message could quote the URL or the receiver's answer."""
    kind = type(error)
    while cause := error.__cause__ or error.__context__:
        error = cause
        if isinstance(error, OSError):
            kind = type(error)
    return kind.__name__
