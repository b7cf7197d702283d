"""Putting mail straight into the library, with exactly the links and verdict that a test wants."""

import hashlib
import os
from datetime import UTC, datetime, timedelta

from inbound.extract.model import Author, Link
from inbound.library.read.links import LinkQuery, find_links
from inbound.library.triage.decisions import decide
from inbound.library.triage.meaning_model import fetch_model
from inbound.library.triage.preparing import prepare_links
from inbound.library.triage.rescoring import rescore
from inbound.library.write.model import Arrival, Contents
from inbound.library.write.store import store_mails
from inbound.mail.model import Address, Mail
from inbound.trust.model import Authentication, Judgement
from tests.support.processes import eventually


def link(name, title="", *, kind="article", summary=None, by=None):
    """A link to https://stories.example/NAME, whose title is NAME unless given."""
    url = f"https://stories.example/{name}"
    author = Author(by.lower(), by, None, "stories.example") if by else None
    title = name if title == "" else title
    return Link(
        url, hashlib.sha256(url.encode()).digest(), url, "stories.example", kind, title, summary, author
    )


def arrival(
    *links,
    sender="news@weekly.example",
    name="Weekly",
    verdict="accepted",
    days_ago=0,
    dmarc="pass",
    actions=(),
    forwarded_by=None,
    has_from=True,
    reading_minutes=None,
    account=False,
    unsubscribe_url=None,
    **mail,
):
    mail.setdefault("forwarded", forwarded_by is not None)
    return Arrival(
        fingerprint=os.urandom(32),
        mail=Mail(**{"subject": "An issue", "sender": sender and Address(name, sender)} | mail),
        received_at=datetime.now(UTC) - timedelta(days=days_ago),
        imported=False,
        authentication=Authentication(
            dmarc=dmarc, from_address=(forwarded_by or sender) if has_from else None
        ),
        judgement=Judgement(verdict, () if verdict == "accepted" else ("It looks odd.",)),
        contents=Contents(links, reading_minutes, actions, account, unsubscribe_url),
    )


class Library:
    def __init__(self, pool):
        self.pool = pool
        self.model = "off"

    async def call(self, function, *arguments, **options):
        async with self.pool.connection() as connection:
            return await function(connection, *arguments, **options)

    async def receive(self, *links, **about):
        [newsletter_id] = await self.store(arrival(*links, **about))
        return newsletter_id

    async def store(self, *arrivals, webhook_urls=()):
        async with self.pool.connection() as connection, connection.transaction():
            return list(
                (await store_mails(connection, arrivals, webhook_urls, statement_seconds=60)).values()
            )

    async def links(self, **filters):
        """By the last part of the URL, in the list's order."""
        page = await self.call(find_links, LinkQuery(**filters), 1000)
        return {found.url.rpartition("/")[2]: found for found in page.items}

    async def names(self, **filters):
        return list(await self.links(**filters))

    async def get(self, name):
        return (await self.links(status="all", kind="all"))[name]

    async def scores(self):
        return {name: found.score for name, found in (await self.links()).items()}

    async def decide(self, status, *names):
        everything = await self.links(status="all", kind="all")
        return await self.call(decide, [everything[name].id for name in names], status, ())

    async def rescore(self, days_on=0):
        """All that the later jobs do for the order."""
        await fetch_model(self.pool, self.model)
        while await prepare_links(self.pool, self.model):
            pass
        await rescore(self.pool, self.model, datetime.now(UTC) + timedelta(days=days_on))

    async def until_blocked(self, task):
        """Returns once some connection waits for a lock, or the task has ended without doing so."""
        waiting = (
            "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
        )
        async with self.pool.connection() as connection:

            async def blocked_or_done():
                return task.done() or (await connection.execute(waiting)).rowcount

            await eventually(blocked_or_done)
