"""Numbered mails, and a relay that sends each until it is acknowledged."""

import asyncio
import contextlib
import itertools
import random
from collections.abc import Iterable

import httpx

from benchmarks.support.service import INGEST_TOKEN
from tests.support.mails import newsletter

SHARED_STORIES = 50


def sender_domain(number: int) -> str:
    """New domains keep coming, so the resolver's cache cannot hide a stalled DNS server."""
    return f"weekly{number // 10}.example"


def stories(number: int) -> dict[str, str]:
    """Titles by URL: three of the mail's own, and two that other mails have too, to make writers meet."""
    shared = random.Random(number).sample(range(SHARED_STORIES), 2)
    slugs = [*(f"{number}-{own}" for own in range(3)), *(f"shared-{story}" for story in shared)]
    return {f"https://blog.example.org/posts/{slug}": f"What we learned from case {slug}" for slug in slugs}


def mail(number: int, extra_html: str = "") -> bytes:
    sender = f"news@{sender_domain(number)}"
    return newsletter(str(number), stories(number).items(), sender, extra_html=extra_html)


class Relay:
    def __init__(self, ports: list[int]) -> None:
        self.acknowledged: set[int] = set()
        self.repeats = 0
        self._ports = itertools.cycle(ports)
        limits = httpx.Limits(max_keepalive_connections=0)
        self._client = httpx.AsyncClient(timeout=60, limits=limits, trust_env=False)

    async def offer(self, number: int, extra_html: str = "") -> int | None:
        """One try. Returns the status, or None if there was no answer."""
        url = f"http://127.0.0.1:{next(self._ports)}/api/ingest/email"
        headers = {
            "Content-Type": "message/rfc822",
            "X-Ingest-Token": INGEST_TOKEN,
            "X-Envelope-From": f"bounces@{sender_domain(number)}",
            "X-Client-IP": "127.0.0.1",
        }
        with contextlib.suppress(httpx.TransportError):
            response = await self._client.post(url, content=mail(number, extra_html), headers=headers)
            if response.is_success:
                self.acknowledged.add(number)
            return response.status_code
        return None

    async def send(self, numbers: Iterable[int], extra_html: str = "") -> None:
        for number in numbers:
            async with asyncio.timeout(300):
                while (status := await self.offer(number, extra_html)) not in (200, 202):
                    if status not in (None, 503):
                        raise RuntimeError(f"Mail {number} was answered {status}")
                    self.repeats += 1
                    await asyncio.sleep(0.2)
