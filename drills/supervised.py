"""`inbound up`, with nobody to help it."""

import asyncio
import itertools
import signal
import time
from pathlib import Path

import psutil

from benchmarks.support.report import report
from drills.audit import audit, must_hold, settle
from drills.relay import Relay
from drills.site import scratch_site
from tests.support.processes import eventually

ROUND = 60


async def supervised(logs: Path) -> None:
    async with scratch_site(logs) as site:
        up, relay = site.start_up(), Relay(site.ports)
        numbers = itertools.count()

        def kill(word: str) -> None:
            parts = psutil.Process(up.process.pid).children(recursive=True)
            chosen = [part for part in parts if part.status() != "zombie" and word in part.cmdline()]
            must_hold(f"Found processes to kill: {word}", chosen)
            for part in chosen:
                part.kill()

        async def store_one() -> None:
            await relay.send([number := next(numbers)])
            await eventually(lambda: site.count(f"newsletters WHERE subject = '{number}'"), 300)

        await store_one()
        for name, strike in {
            "kill -9 of the web process": lambda: kill("serve"),
            "kill -9 of every worker": lambda: kill("worker"),
            "kill -9 of every parser": lambda: kill("inbound.jobs.sandbox_child"),
            "a crash of the database": lambda: site.signal_database(signal.SIGKILL),
            "cut connections": site.cut_connections,
        }.items():
            sending = asyncio.create_task(relay.send(list(itertools.islice(numbers, ROUND))))
            await store_one()
            strike()
            struck_at = time.monotonic()
            await store_one()
            report(f"New mail is stored after {name}", time.monotonic() - struck_at, "s", under=30)
            await sending

        await settle(site)
        up.process.terminate()
        must_hold("`inbound up` ends with status 0 on SIGTERM", await up.exit_status() == 0)
        audit(site, relay.acknowledged)
