"""The events that a mail's verdict calls for. They hold that mail's own words, and nothing of the reader."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from inbound.db.pool import Connection
from inbound.events.outbox import EventType, NewEvent, publish_all
from inbound.library.reader import shareable_words
from inbound.library.write.model import Appearance, StoredMail
from inbound.trust.model import Verdict
from inbound.urls.shareable import shareable

_TYPES: dict[Verdict, tuple[EventType, ...]] = {
    "accepted": ("newsletter.received",),
    "flagged": ("newsletter.received", "newsletter.flagged"),
    "held": ("newsletter.held",),
}


async def announce(
    connection: Connection,
    mails: Iterable[StoredMail],
    appearances: Sequence[Appearance],
    link_ids: Sequence[int],
    webhook_urls: Sequence[str],
) -> None:
    """Account mail makes no event, and an import no webhook."""
    links = defaultdict(list)
    for one, link_id in zip(appearances, link_ids, strict=True):
        if one.url.startswith("http"):  # not an issue that can only be read here
            link = {"id": link_id, "url": one.url, "title": one.title, "kind": one.kind}
            links[one.newsletter_id].append(link)
    events = [
        NewEvent(kind, _data(kind, mail, links[mail.id]), mail.id, deliver=not mail.imported)
        for mail in mails
        if not mail.account
        for kind in _TYPES[mail.verdict]
    ]
    await publish_all(connection, events, webhook_urls)


def shareable_data(data: dict[str, Any], addresses: Sequence[str]) -> dict[str, Any]:
    """Without the reader's addresses, and without the secrets and subscriber ids in links."""
    clean = partial(shareable_words, addresses=addresses)
    cleaned = data | {name: clean(data[name]) for name in ("subject", "sender", "forwarded_by")}
    cleaned["reasons"] = [clean(reason) for reason in data["reasons"]]
    if "links" in data:
        cleaned["links"] = [
            link | {"url": shareable(link["url"]), "title": clean(link["title"])} for link in data["links"]
        ]
    return cleaned


def _data(kind: EventType, mail: StoredMail, links: Sequence[object]) -> dict[str, Any]:
    data: dict[str, Any] = {
        "newsletter_id": mail.id,
        "subject": mail.subject,
        "sender": mail.sender_address,
        "forwarded_by": mail.forwarded_by,
        "publication_id": mail.publication_id,
        "verdict": mail.verdict,
        "reasons": mail.reasons,
    }
    if kind == "newsletter.received":
        data["links"] = links
    return shareable_data(data, mail.reader_addresses)
