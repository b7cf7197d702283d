"""Waking a worker for new jobs: by notification, or by the clock while they flood in.

A notification costs every worker, and its server process, a wake-up. In a flood they are all busy anyway.
"""

import asyncio
import contextlib
import json
import time
from collections import deque
from collections.abc import Awaitable, Callable

from procrastinate.connector import Notify

FLOOD_JOBS, FLOOD_SECONDS = 20, 0.2
TICKS, TICK_SECONDS = 100, 0.05

_TICK = json.dumps({"type": "job_inserted", "job_id": 0})


async def relay_wake_ups(listen: Callable[[Notify], Awaitable[None]], wake: Notify) -> None:
    recent: deque[float] = deque(maxlen=FLOOD_JOBS)

    async def notified(*, channel: str, payload: str) -> None:
        await wake(channel=channel, payload=payload)
        recent.append(time.monotonic())
        if len(recent) == FLOOD_JOBS and recent[-1] - recent[0] < FLOOD_SECONDS:
            raise _Flood

    while True:
        with contextlib.suppress(_Flood):
            await listen(notified)
        for _ in range(TICKS):
            await asyncio.sleep(TICK_SECONDS)
            await wake(channel="", payload=_TICK)


class _Flood(Exception):
    pass
