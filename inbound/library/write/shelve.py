"""Putting one analysed mail into the library.

It is one statement, and so one transaction: a round trip costs more than any of these writes, and
no lock is held while the worker does something else. Each table's module supplies its part.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from psycopg import AsyncRawCursor
from psycopg.types.json import Json

from inbound.db.pool import Connection
from inbound.events.deliveries import receiver_ids
from inbound.events.outbox import publishing
from inbound.extract.model import Action
from inbound.library.senders import MAX_ADDRESS_LENGTH, is_muted
from inbound.library.write.add_links import SHOWN_LINKS, adding_links
from inbound.library.write.credit import CREDITING, PUBLICATION_ID, publication_fields
from inbound.library.write.notices import notices
from inbound.mail.model import Mail
from inbound.text.clean import without_tags
from inbound.text.terms import terms
from inbound.trust.model import Authentication, Judgement

FINGERPRINT, _MAIL, _LINKS = "$1::bytea", "$2::json", "$3::text::json"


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


async def shelve(
    connection: Connection, arrival: Arrival, webhook_urls: Sequence[str], only_if: str = "SELECT"
) -> int | None:
    """Returns the newsletter's id, or None if the library has this mail already.

    `only_if` is SQL, which may use FINGERPRINT. It runs first, and nothing is shelved unless it gives a row.
    """
    values = [arrival.fingerprint, Json(_record(arrival, webhook_urls)), arrival.links_json]
    # A raw cursor, because psycopg would search so long a statement for placeholders on every call.
    cursor = await AsyncRawCursor(connection).execute(_statement(only_if), values, prepare=True)
    row = await cursor.fetchone()
    return row[0] if row else None


@cache
def _statement(only_if: str) -> str:
    shelved = "FROM newsletter WHERE withheld_links IS NULL"
    return f"""
        WITH guard AS ({only_if}), mail AS (
            SELECT fields.*, verdict <> 'held' AS admitted, {is_muted("address")} AS muted
            FROM guard, json_to_record({_MAIL}) AS fields (
                subject text, name text, address text, recipient text, sent_at timestamptz,
                received_at timestamptz, imported boolean, forwarded boolean, verdict text, reasons text[],
                spf text, dkim text, dmarc text, words tsvector, confirmation_links json, receivers text[],
                forwarded_by text, key text, trusted_domain text, unsubscribe_url text)
        ), {CREDITING}, newsletter AS (
            INSERT INTO newsletters (fingerprint, publication_id, subject, sender_name, sender_address,
                recipient, sent_at, received_at, imported, forwarded, verdict, reasons, spf, dkim, dmarc,
                forwarded_by, words, confirmation_links, withheld_links)
            SELECT {FINGERPRINT}, {PUBLICATION_ID}, subject, name, address, recipient, sent_at, received_at,
                imported, forwarded, verdict, reasons, spf, dkim, dmarc, forwarded_by, words,
                confirmation_links, CASE WHEN muted OR NOT admitted THEN {_LINKS} END
            FROM mail ON CONFLICT (fingerprint) DO NOTHING
            RETURNING *
        ), {adding_links(f"SELECT id, publication_id, received_at {shelved}", _LINKS)},
        {publishing(notices("newsletter", SHOWN_LINKS), "(SELECT receivers FROM mail)")}
        SELECT id FROM newsletter"""


def _record(arrival: Arrival, webhook_urls: Sequence[str]) -> dict[str, object]:
    """One JSON value: a parameter for each field would cost more than the statement does."""
    mail, auth, judgement = arrival.mail, arrival.authentication, arrival.judgement
    name = mail.sender.name if mail.sender else None
    address = _storable(mail.sender.address) if mail.sender else None
    return publication_fields(mail, address, auth, judgement) | {
        "subject": mail.subject,
        "name": name,
        "address": address,
        "recipient": mail.recipient,
        "sent_at": mail.date,
        "received_at": arrival.received_at,
        "imported": arrival.imported,
        "forwarded": mail.forwarded,
        "forwarded_by": _storable(auth.from_address) if mail.forwarded and auth.from_address else None,
        "verdict": judgement.verdict,
        "reasons": judgement.reasons,
        "spf": auth.spf,
        "dkim": auth.dkim,
        "dmarc": auth.dmarc,
        "words": " ".join(terms(f"{mail.subject or ''} {name or ''} {address or ''}")),
        "confirmation_links": arrival.confirmation_links or None,
        "receivers": receiver_ids(webhook_urls),
    }


def _storable(address: str) -> str:
    """Tag characters leave a mark, or the address would turn into somebody else's."""
    return without_tags(address, "\ufffd").lower()[:MAX_ADDRESS_LENGTH]
