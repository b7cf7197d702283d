"""A database that is away for longer than any timeout of ours: first dead, then frozen."""

import asyncio
import signal
from pathlib import Path

from benchmarks.support.report import report
from drills.audit import audit, must_hold, settle
from drills.relay import Relay
from drills.site import scratch_site
from inbound.jobs.rescue import OVERDUE_SECONDS

OUTAGE_SECONDS = OVERDUE_SECONDS + 10
ROUND = 100


async def outage(logs: Path) -> None:
    # With no waits between attempts, an outage that counted against a mail would use up all six at once.
    async with scratch_site(logs, RETRY_DELAYS="0,0,0,0,0") as site:
        site.start_web()
        site.start_worker()
        site.start_worker()
        relay = Relay(site.ports)
        await site.listening()

        for first, name, fault in ((0, "dead", signal.SIGKILL), (ROUND, "frozen", signal.SIGSTOP)):
            sending = asyncio.create_task(relay.send(range(first, first + ROUND)))
            async with site.mail_in_hand():
                await sending
                site.signal_database(fault)
            try:
                must_hold(f"503 while the database is {name}", await relay.offer(first + ROUND) == 503)
                await asyncio.sleep(OUTAGE_SECONDS)
            finally:
                if fault == signal.SIGSTOP:
                    site.signal_database(signal.SIGCONT)
            await site.revive_database()
            await settle(site)
            [(used,)] = site.rows("SELECT max(failed_attempts) FROM inbound_intake")
            report(f"Most attempts used after {OUTAGE_SECONDS} s {name}", used, "of 6")

        audit(site, relay.acknowledged)
