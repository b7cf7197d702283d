"""The events that a mail's verdict calls for. They hold that mail's own words, and nothing of the reader."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from inbound.db.pool import Connection
from inbound.events.outbox import EventType, NewEvent, publish_all
from inbound.library.reader import shareable_words
from inbound.library.write.model import Appearance, StoredMail
from inbound.trust.model import Verdict
from inbound.urls.shareable import shareable_resolved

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
    """The URLs are as `resolve` gives them today. Account mail makes no event, and an import no webhook."""
    links = defaultdict(list)
    for one, link_id in zip(appearances, link_ids, strict=True):
        if one.url.startswith("http"):  # not an issue that can only be read here
            links[one.newsletter_id].append((link_id, one))
    events = [
        NewEvent(kind, _data(kind, mail, links[mail.id]), mail.id, deliver=not mail.imported)
        for mail in mails
        if not mail.account
        for kind in _TYPES[mail.verdict]
    ]
    await publish_all(connection, events, webhook_urls)


def _data(kind: EventType, mail: StoredMail, links: Sequence[tuple[int, Appearance]]) -> dict[str, object]:
    reader = mail.reader_addresses
    data: dict[str, object] = {
        "newsletter_id": mail.id,
        "subject": shareable_words(mail.subject, reader),
        "sender": shareable_words(mail.sender_address, reader),
        "forwarded_by": shareable_words(mail.forwarded_by, reader),
        "publication_id": mail.publication_id,
        "verdict": mail.verdict,
        "reasons": [shareable_words(reason, reader) for reason in mail.reasons],
    }
    if kind == "newsletter.received":
        data["links"] = [
            {
                "id": link_id,
                "url": shareable_resolved(one.url, opaque=one.site is None),
                "title": shareable_words(one.title, reader),
                "kind": one.kind,
            }
            for link_id, one in links
        ]
    return data
