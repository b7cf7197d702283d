"""Putting one analysed mail into the library, inside the caller's transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import orjson
from psycopg.types.json import Json

from inbound.db.pool import Connection
from inbound.events.outbox import publish
from inbound.extract.model import Action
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


async def shelve(connection: Connection, arrival: Arrival, webhook_urls: Sequence[str]) -> int | None:
    """Returns the newsletter's id, or None if the library has this mail already."""
    mail, auth = arrival.mail, arrival.authentication
    cursor = await connection.execute(
        """INSERT INTO newsletters (fingerprint, subject, sender_name, sender_address, recipient, sent_at,
               received_at, imported, forwarded, verdict, reasons, spf, dkim, dmarc, confirmation_links)
           VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)
           ON CONFLICT (fingerprint) DO NOTHING RETURNING id""",
        [
            arrival.fingerprint,
            mail.subject,
            mail.sender and mail.sender.name,
            mail.sender and mail.sender.address,
            mail.recipient,
            mail.date,
            arrival.received_at,
            arrival.imported,
            mail.forwarded,
            arrival.judgement.verdict,
            list(arrival.judgement.reasons),
            auth.spf,
            auth.dkim,
            auth.dmarc,
            Json(arrival.confirmation_links) if arrival.confirmation_links else None,
        ],
    )
    if not (row := await cursor.fetchone()):
        return None
    newsletter_id: int = row[0]
    cursor = await connection.execute(
        _ADD_LINKS, {"links": arrival.links_json, "newsletter": newsletter_id, "seen": arrival.received_at}
    )
    (links,) = await cursor.fetchone() or ()
    data = {"newsletter_id": newsletter_id, "subject": mail.subject, "links": orjson.Fragment(links)}
    await publish(connection, "newsletter.received", data, webhook_urls)
    return newsletter_id


# Each table is written once and in key order, so that mails which share links cannot deadlock.
_ADD_LINKS = """
    WITH item AS (
        SELECT decode(url_hash, 'hex') AS url_hash, url, site, kind, title, summary,
               author_key, byline, handle, domain
        FROM json_to_recordset(%(links)s::json) AS (url_hash text, url text, site text, kind text, title text,
            summary text, author_key text, byline text, handle text, domain text)
    ), author AS (
        INSERT INTO authors (key, name, handle, domain)
        SELECT DISTINCT ON (author_key) author_key, byline, handle, domain FROM item
        WHERE author_key IS NOT NULL ORDER BY author_key, byline
        ON CONFLICT (key) DO UPDATE SET name = coalesce(authors.name, excluded.name)
        RETURNING id, key
    ), link AS (
        INSERT INTO links (url_hash, url, site, kind, title, summary, byline, first_seen, last_seen)
        SELECT url_hash, url, site, kind, title, summary, byline, %(seen)s, %(seen)s
        FROM item LEFT JOIN author ON author.key = author_key ORDER BY url_hash
        ON CONFLICT (url_hash) DO UPDATE SET last_seen = greatest(links.last_seen, excluded.last_seen)
        RETURNING id, url_hash, url, title, kind
    ), appearance AS (
        INSERT INTO newsletter_links SELECT %(newsletter)s, id FROM link
    ), authorship AS (
        INSERT INTO link_authors
        SELECT link.id, author.id FROM link JOIN item USING (url_hash) JOIN author ON key = author_key
        ON CONFLICT DO NOTHING
    )
    SELECT coalesce(json_agg(shown)::text, '[]') FROM (SELECT id, url, title, kind FROM link) shown"""
