"""Mail to two web processes and three workers, with faults at seeded random moments."""

import asyncio
import contextlib
import itertools
import random
import signal
from collections import Counter
from pathlib import Path

import psycopg

from benchmarks.support.report import report
from drills import gates
from drills.audit import audit, must_be_none, outstanding, settle
from drills.relay import Relay, sender_domain
from drills.site import Site, scratch_site
from inbound.db.pool import open_pool
from inbound.events.outbox import events_after
from tests.support.dns import DnsServer
from tests.support.processes import eventually
from tests.support.webhooks import SECRET, WebhookReceiver

SENDERS = 8
# Each with the gate at which it strikes, and the processes that go through that gate.
AIMED_FAULTS = {
    "kill web in a shared accept": (gates.SHARED_ACCEPT, "kill web"),
    "kill worker in a batch": (gates.BATCH, "kill worker"),
    "crash database in a batch": (gates.BATCH, "kill worker"),
}
FAULTS = (
    "kill web",
    "kill worker",
    "crash database",
    "cut connections",
    "stall DNS",
    "stall receiver",
    *AIMED_FAULTS,
)


class Storm:
    def __init__(self, site: Site, dns: DnsServer, hook: WebhookReceiver, seed: int, short: bool) -> None:
        self._site, self._chance = site, random.Random(seed)
        self._stallable = {"stall DNS": dns, "stall receiver": hook}
        self._killable = {
            "kill web": [site.start_web() for _ in range(2)],
            "kill worker": [site.start_worker() for _ in range(3)],
        }
        self._longest_stall = 1 if short else 20
        self.relay = Relay(site.ports)
        self.hits: Counter[str] = Counter()

    async def blow(self, mails: int, faults: int) -> None:
        """Send the mails in rounds. A fault strikes each round when part of it is stored."""
        kinds = list(itertools.islice(itertools.cycle(FAULTS), faults))
        self._chance.shuffle(kinds)
        for index, kind in enumerate(kinds):
            numbers = range(mails * index // faults, mails * (index + 1) // faults)
            if kind in AIMED_FAULTS:
                await self._aim(kind, numbers)
                continue
            # Counted in mails and not in seconds, so that a fast machine is hit as hard as a slow one.
            moment = self._site.count("newsletters") + self._chance.randrange(1, len(numbers) // 3)
            async with asyncio.TaskGroup() as tasks:
                for sender in range(SENDERS):
                    tasks.create_task(self.relay.send(numbers[sender::SENDERS]))
                await self._until_stored(moment)
                await self._strike(kind)

    async def _aim(self, kind: str, numbers: range) -> None:
        """Mail piles up before paused processes, so that they take several at once. Strike when one does."""
        gate, group = AIMED_FAULTS[kind]
        await self._site.listening()
        sending = asyncio.gather(*(self.relay.send([number]) for number in numbers))
        with gates.closed(self._site, gate) as stopped:
            paused = [daemon.process for daemon in self._killable[group]]
            for process in paused:
                process.send_signal(signal.SIGSTOP)
            await asyncio.wait([sending], timeout=0.5 if gate == gates.SHARED_ACCEPT else 10)
            for process in paused:
                process.send_signal(signal.SIGCONT)
            with contextlib.suppress(TimeoutError):
                victim = await eventually(stopped, 20)
                self.hits[kind] += 1
                if kind.startswith("crash"):
                    await self._strike("crash database")
                else:
                    victim.process.kill()
        await sending

    async def _until_stored(self, count: int) -> None:
        with self._site.connect() as connection:
            query = "SELECT 1 FROM newsletters HAVING count(*) >= %s"
            await eventually(lambda: connection.execute(query, [count]).fetchone(), 300)

    async def _strike(self, kind: str) -> None:
        if kind in self._killable:
            victim = self._chance.choice(self._killable[kind])
            await eventually(victim.is_running)
            victim.process.kill()
        elif kind in self._stallable:
            server = self._stallable[kind]
            server.stall()
            # The storm goes on meanwhile, so faults overlap.
            asyncio.get_running_loop().call_later(
                self._chance.uniform(0, self._longest_stall), server.recover
            )
        elif kind == "cut connections":
            self._site.cut_connections()
        else:
            self._site.signal_database(signal.SIGKILL)
            await self._site.revive_database()


async def storm(logs: Path, mails: int, faults: int, seed: int, short: bool) -> None:
    with DnsServer() as dns, WebhookReceiver() as hook:
        for domain in set(map(sender_domain, range(mails))):
            dns.txt(domain, "v=spf1 ip4:127.0.0.1 -all")
        settings = {"DNS_SERVERS": dns.setting, "WEBHOOK_URLS": hook.url, "WEBHOOK_SECRET": SECRET}
        async with scratch_site(logs, **settings) as site, asyncio.TaskGroup() as tasks:
            gates.install_gates(site)
            followed: list[int] = []
            follower = tasks.create_task(_follow_events(site, followed))
            weather = Storm(site, dns, hook, seed, short)
            await site.listening()
            await weather.blow(mails, faults)
            await (_skip_the_waits(site) if short else settle(site))

            events = {event_id for (event_id,) in site.rows("SELECT id FROM events")}
            await eventually(lambda: max(followed, default=0) >= max(events))
            follower.cancel()
            posted = {(post.event["id"], post.headers["webhook-id"]) for post in hook.posts}

            report("Faults", faults, "")
            for kind in AIMED_FAULTS:
                report(f"  {kind}", weather.hits[kind], "", over=0)
            report("  tries that the relay repeated", weather.relay.repeats, "")
            report(
                "  mails whose attempt was lost", site.count("inbound_intake WHERE failed_attempts > 0"), ""
            )
            report("  mails that DNS failed", site.count("newsletters WHERE spf = 'temperror'"), "")
            report("  webhooks sent again", len(hook.posts) - len(posted), "")
            audit(site, weather.relay.acknowledged)
            must_be_none("Events that a follower missed or imagined", len(events ^ set(followed)))
            must_be_none("Events that the receiver missed or imagined", len(events ^ dict(posted).keys()))
            must_be_none("Events sent under a second webhook-id", len(posted) - len(dict(posted)))


async def _follow_events(site: Site, seen: list[int]) -> None:
    async with open_pool(site.service.conninfo) as pool:
        while True:
            with contextlib.suppress(psycopg.OperationalError):
                async with pool.connection() as connection:
                    seen += [
                        event.id for event in await events_after(connection, seen[-1] if seen else 0, 500)
                    ]
            await asyncio.sleep(0.02)


async def _skip_the_waits(site: Site) -> None:
    """Recovery waits for heartbeats, leases and retries to run out. When nothing moves, end those waits."""
    left = None
    async with asyncio.timeout(120):
        while (now_left := outstanding(site)) != 0:
            if now_left == left:
                site.rows(
                    """UPDATE procrastinate_events SET at = at - interval '2 min';
                       UPDATE procrastinate_jobs SET scheduled_at = NULL WHERE scheduled_at > now();
                       UPDATE deliveries SET due_at = now() WHERE due_at > now()"""
                )
                await asyncio.to_thread(site.service.run, "reconcile")
            left = now_left
            await asyncio.sleep(0.5)
