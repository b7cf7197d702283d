"""What has to be true after any drill."""

import asyncio
import time
from collections import Counter

from benchmarks.support.report import report
from drills.relay import stories
from drills.site import Site

# Longer than the rescue of a job, and than the second wait of a webhook.
STANDSTILL_SECONDS = 330


def must_be_none(name: str, number: int) -> None:
    report(name, number, "", under=1)


def must_hold(name: str, holds: object) -> None:
    report(name, bool(holds), "1 is yes", over=0)


def outstanding(site: Site) -> int | None:
    return site.count(
        "(SELECT FROM inbound_intake WHERE status = 'accepted' UNION ALL SELECT FROM deliveries) work"
    )


async def settle(site: Site) -> None:
    """Wait until no work is left, or it has stopped moving."""
    left, moved_at = None, time.monotonic()
    while left != 0 and time.monotonic() - moved_at < STANDSTILL_SECONDS:
        await asyncio.sleep(0.2)
        if (now_left := outstanding(site)) != left:
            left, moved_at = now_left, time.monotonic()


def audit(site: Site, acknowledged: set[int]) -> None:
    """Every acknowledged mail is one newsletter, with all its links, and one event that has them too."""
    newsletters = site.rows(
        """SELECT subject::int, array(SELECT links.url FROM newsletter_links JOIN links ON links.id = link_id
                                      WHERE newsletter_id = newsletters.id)
           FROM newsletters"""
    )
    events = site.rows(
        """SELECT (data->>'subject')::int, array(SELECT json_array_elements(data->'links')->>'url')
           FROM events WHERE type = 'newsletter.received'"""
    )
    report("Mails acknowledged", len(acknowledged), "", over=0)
    for name, found in (("newsletter", newsletters), ("newsletter.received event", events)):
        copies = Counter(number for number, _ in found)
        incomplete = [number for number, urls in found if sorted(urls) != sorted(stories(number))]
        must_be_none(f"  with no {name}", len(acknowledged - copies.keys()))
        must_be_none(f"  with more than one {name}", len(found) - len(copies))
        must_be_none(f"  with wrong links in the {name}", len(incomplete))
    must_be_none("Rows left accepted", site.count("inbound_intake WHERE status = 'accepted'"))
    must_be_none("Dead letters", site.count("inbound_intake WHERE status = 'failed'"))
