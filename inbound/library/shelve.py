"""Putting one analysed mail into the library, inside the caller's transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import orjson
from psycopg.types.json import Json

from inbound.db.pool import Connection
from inbound.events.outbox import publish
from inbound.extract.model import Action
from inbound.extract.terms import terms
from inbound.library.add_links import PLAN_ONCE, Issue, add_links
from inbound.library.senders import MAX_ADDRESS_LENGTH, is_muted
from inbound.mail.model import Mail
from inbound.trust.model import Authentication, Judgement


@dataclass(frozen=True, slots=True)
class Arrival:
    fingerprint: bytes
    mail: Mail  # without its bodies
    received_at: datetime
    imported: bool
    authentication: Authentication
    judgement: Judgement
    links_json: str
    confirmation_links: tuple[Action, ...]


@dataclass(frozen=True, slots=True)
class Notice:
    """What every event about a newsletter says."""

    newsletter_id: int
    subject: str | None
    sender: str | None
    publication_id: int | None
    verdict: str
    reasons: Sequence[str]

    def data(self, **more: object) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__slots__} | more


# Anyone can claim a List-Id, so only trusted mail from the established domain describes a publication.
_DESCRIBES = """coalesce(excluded.domain = coalesce(known.domain, excluded.domain)
                         AND excluded.described_at >= coalesce(known.described_at, '-infinity'), false)"""

# The mail comes as one JSON value: a parameter for each field would cost more than the statement does.
_ADD = f"""
    WITH mail AS (
        SELECT *, verdict <> 'held' AS admitted, {is_muted("address")} AS muted
        FROM json_to_record(%(mail)s) AS (
            key text, subject text, name text, address text, recipient text, sent_at timestamptz,
            received_at timestamptz, imported boolean, forwarded boolean, verdict text, reasons text[],
            spf text, dkim text, dmarc text, words tsvector, confirmation_links json,
            trusted_domain text, unsubscribe_url text)
    ), credited AS (
        SELECT (SELECT id FROM publications WHERE address = mail.address
                ORDER BY described_at DESC NULLS LAST, id LIMIT 1) AS id
        FROM mail WHERE forwarded AND key = 'from:' || address
    ), publication AS (
        INSERT INTO publications AS known (key, name, address, domain, unsubscribe_url, described_at)
        SELECT key, CASE WHEN admitted THEN name END, CASE WHEN admitted THEN address END, trusted_domain,
               unsubscribe_url, CASE WHEN trusted_domain IS NOT NULL THEN received_at END
        FROM mail WHERE key IS NOT NULL AND (SELECT id FROM credited) IS NULL
        ON CONFLICT (key) DO UPDATE SET
            name = CASE WHEN {_DESCRIBES} OR known.address IS NULL
                        THEN coalesce(excluded.name, known.name) ELSE known.name END,
            address = CASE WHEN {_DESCRIBES} OR known.address IS NULL
                           THEN excluded.address ELSE known.address END,
            unsubscribe_url = CASE WHEN {_DESCRIBES}
                                   THEN coalesce(excluded.unsubscribe_url, known.unsubscribe_url)
                                   ELSE known.unsubscribe_url END,
            described_at = CASE WHEN {_DESCRIBES} THEN excluded.described_at ELSE known.described_at END,
            domain = coalesce(known.domain, excluded.domain)
        RETURNING id
    )
    INSERT INTO newsletters (fingerprint, publication_id, subject, sender_name, sender_address, recipient,
        sent_at, received_at, imported, forwarded, verdict, reasons, spf, dkim, dmarc, words,
        confirmation_links, withheld_links)
    SELECT %(fingerprint)s, coalesce((SELECT id FROM credited), (SELECT id FROM publication)), subject, name,
        address, recipient, sent_at, received_at, imported, forwarded, verdict, reasons, spf, dkim, dmarc,
        words, confirmation_links, CASE WHEN muted OR NOT admitted THEN '[]'::json END
    FROM mail ON CONFLICT (fingerprint) DO NOTHING
    RETURNING id, publication_id, withheld_links IS NOT NULL, {PLAN_ONCE}"""


async def shelve(connection: Connection, arrival: Arrival, webhook_urls: Sequence[str]) -> int | None:
    """Returns the newsletter's id, or None if the library has this mail already."""
    mail, judgement = arrival.mail, arrival.judgement
    address = mail.sender.address.lower()[:MAX_ADDRESS_LENGTH] if mail.sender else None
    values = {"fingerprint": arrival.fingerprint, "mail": Json(_record(arrival, address))}
    if not (row := await (await connection.execute(_ADD, values, prepare=True)).fetchone()):
        return None
    issue, withheld, links = Issue(row[0], row[1], arrival.received_at), row[2], "[]"
    if withheld:
        await withhold(connection, issue.id, arrival.links_json)
    elif arrival.links_json != "[]":
        links = await add_links(connection, issue, arrival.links_json)

    notice = Notice(
        issue.id, mail.subject, address, issue.publication_id, judgement.verdict, judgement.reasons
    )
    if judgement.verdict == "held":
        await publish(connection, "newsletter.held", notice.data(), webhook_urls)
    else:
        await announce(connection, notice, links, webhook_urls)
    if judgement.verdict == "flagged":
        await publish(connection, "newsletter.flagged", notice.data(), webhook_urls)
    return issue.id


async def announce(connection: Connection, notice: Notice, links: str, webhook_urls: Sequence[str]) -> None:
    await publish(connection, "newsletter.received", notice.data(links=orjson.Fragment(links)), webhook_urls)


async def withhold(connection: Connection, newsletter_id: int, links_json: str | None) -> None:
    await connection.execute(
        "UPDATE newsletters SET withheld_links = %s::json WHERE id = %s", [links_json, newsletter_id]
    )


def _record(arrival: Arrival, address: str | None) -> dict[str, object]:
    mail, auth = arrival.mail, arrival.authentication
    name = mail.sender.name if mail.sender else None
    trusted = arrival.judgement.verdict != "held" and not mail.forwarded and auth.dmarc != "fail"
    domain = address.rpartition("@")[2] if trusted and address and auth.from_address else None
    return {
        "key": f"list:{mail.list_id[:MAX_ADDRESS_LENGTH]}" if mail.list_id else address and f"from:{address}",
        "subject": mail.subject,
        "name": name,
        "address": address,
        "recipient": mail.recipient,
        "sent_at": mail.date,
        "received_at": arrival.received_at,
        "imported": arrival.imported,
        "forwarded": mail.forwarded,
        "verdict": arrival.judgement.verdict,
        "reasons": arrival.judgement.reasons,
        "spf": auth.spf,
        "dkim": auth.dkim,
        "dmarc": auth.dmarc,
        "words": " ".join(terms(f"{mail.subject or ''} {name or ''} {address or ''}")),
        "confirmation_links": arrival.confirmation_links or None,
        "trusted_domain": domain,
        "unsubscribe_url": _unsubscribe_url(mail) if domain else None,
    }


def _unsubscribe_url(mail: Mail) -> str | None:
    schemes = ("https://", "http://", "mailto:")
    return next(
        (url for scheme in schemes for url in mail.list_unsubscribe if url.lower().startswith(scheme)), None
    )
