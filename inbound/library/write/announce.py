"""The events that a mail's verdict calls for. They hold that mail's own words, and nothing of the reader."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from inbound.db.pool import Connection
from inbound.events.outbox import EventType, NewEvent, publish_all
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
    link_ids: Mapping[bytes, int],
    webhook_urls: Sequence[str],
) -> None:
    """Account mail makes no event, and an import no webhook."""
    links = defaultdict(list)
    for one in appearances:
        if url := shareable(one.url):
            link = {"id": link_ids[one.url_hash], "url": url, "title": one.title, "kind": one.kind}
            links[one.newsletter_id].append(link)
    events = [
        NewEvent(kind, _data(kind, mail, links[mail.id]), mail.id, deliver=not mail.imported)
        for mail in mails
        if not mail.account
        for kind in _TYPES[mail.verdict]
    ]
    await publish_all(connection, events, webhook_urls)


def _data(kind: EventType, mail: StoredMail, links: Sequence[object]) -> dict[str, object]:
    data: dict[str, object] = {
        "newsletter_id": mail.id,
        "subject": mail.subject,
        "sender": mail.sender_address,
        "forwarded_by": mail.forwarded_by,
        "publication_id": mail.publication_id,
        "verdict": mail.verdict,
        "reasons": mail.reasons,
    }
    return data | {"links": links} if kind == "newsletter.received" else data
