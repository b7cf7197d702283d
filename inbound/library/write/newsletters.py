"""The `newsletters` table."""

from collections.abc import Iterable, Sequence

from psycopg.rows import args_row
from psycopg.types.json import Json

from inbound.db.pool import Connection
from inbound.db.rows import copy_rows
from inbound.library.read.search import as_tsvector
from inbound.library.write.model import READING_VERSION, Arrival, Contents, StoredMail


async def stored_fingerprints(connection: Connection, fingerprints: list[bytes]) -> set[bytes]:
    cursor = await connection.execute(
        "SELECT fingerprint FROM newsletters WHERE fingerprint = ANY(%b)", [fingerprints]
    )
    return {fingerprint for (fingerprint,) in await cursor.fetchall()}


async def insert_newsletters(connection: Connection, mails: Sequence[tuple[StoredMail, Arrival]]) -> None:
    await copy_rows(
        connection,
        """COPY newsletters (id, publication_id, received_at, subject, sender_address, forwarded,
               forwarded_by, reader_addresses, verdict, reasons, dmarc, imported, account, muted, allowed,
               fingerprint, sender_name, sent_at, spf, dkim, words, confirmation_links,
               recipient, reading_version) FROM STDIN""",
        [_row(stored, arrival) for stored, arrival in mails],
    )


async def mails_by_id(connection: Connection, ids: Iterable[int]) -> dict[int, StoredMail]:
    cursor = connection.cursor(row_factory=args_row(StoredMail))
    await cursor.execute(
        """SELECT id, publication_id, received_at, subject, sender_address, forwarded, forwarded_by,
                  reader_addresses, verdict, reasons, dmarc, imported, account, muted, allowed
           FROM newsletters WHERE id = ANY(%s) ORDER BY id""",
        [list(ids)],
    )
    return {mail.id: mail for mail in await cursor.fetchall()}


async def record_reading(connection: Connection, mail: StoredMail, contents: Contents) -> None:
    await connection.execute(
        """UPDATE newsletters
           SET publication_id = %s, reader_addresses = %s, account = %s, confirmation_links = %s,
               reading_version = %s
           WHERE id = %s""",
        [mail.publication_id, mail.reader_addresses, contents.account, _confirmation_links(contents),
         READING_VERSION, mail.id],
    )  # fmt: skip


def _row(stored: StoredMail, arrival: Arrival) -> tuple[object, ...]:
    mail, authentication = arrival.mail, arrival.authentication
    name = mail.sender.name if mail.sender else None
    words = as_tsvector(mail.subject, name, stored.sender_address)
    return (
        stored.id, stored.publication_id, stored.received_at, stored.subject, stored.sender_address,
        stored.forwarded, stored.forwarded_by, stored.reader_addresses, stored.verdict, stored.reasons,
        stored.dmarc, stored.imported, stored.account, stored.muted, stored.allowed,
        arrival.fingerprint, name, mail.date, authentication.spf, authentication.dkim, words,
        _confirmation_links(arrival.contents), mail.recipient, READING_VERSION,
    )  # fmt: skip


def _confirmation_links(contents: Contents) -> Json | None:
    return Json(contents.confirmation_links) if contents.confirmation_links else None
