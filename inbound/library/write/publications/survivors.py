"""When the mail that described a publication is deleted, the issues that are left take over."""

import asyncio
from collections.abc import Sequence

from inbound.db.pool import Connection
from inbound.errors import PermanentFailure
from inbound.library.originals import original_of
from inbound.library.write.model import Contents, StoredMail
from inbound.library.write.newsletters import mails_by_id
from inbound.library.write.publications.assign import describe_by
from inbound.library.write.publications.identity import Claim, claim_of
from inbound.mail.body.read import read_document
from inbound.mail.body.unsubscribe import unsubscribe_link
from inbound.mail.model import LARGE_MAIL_BYTES
from inbound.mail.parse import parse_mail

_ISSUES_SEARCHED = 5  # for an unsubscribe link


async def without_describing_mail(connection: Connection, ids: Sequence[int | None]) -> list[int]:
    """Those of the publications that no longer have the mail that they were described by."""
    cursor = await connection.execute(
        """SELECT id FROM publications WHERE id = ANY(%s::bigint[]) AND NOT EXISTS (
               SELECT FROM newsletters WHERE publication_id = publications.id
               AND received_at = described_at AND sender_address = address)""",
        [ids],
    )
    return [publication_id async for (publication_id,) in cursor]


async def describe_anew(connection: Connection, publication_id: int) -> None:
    """By the header of its latest trusted issue. The caller has locked the library."""
    await connection.execute(
        """UPDATE publications SET (name, address, unsubscribe_url, described_at, verified) = (
               SELECT CASE WHEN renamed THEN name ELSE coalesce(sender_name, sender_address, '') END,
                      CASE WHEN verdict <> 'held' THEN sender_address END, NULL, NULL::timestamptz, false
               FROM newsletters WHERE publication_id = publications.id
               ORDER BY verdict = 'held', received_at DESC LIMIT 1)
           WHERE id = %s""",
        [publication_id],
    )
    cursor = await connection.execute(
        """SELECT id FROM newsletters WHERE publication_id = %s AND verdict <> 'held'
           ORDER BY forwarded, dmarc = 'fail', dmarc <> 'pass', received_at DESC LIMIT 1""",
        [publication_id],
    )
    for (newsletter_id,) in await cursor.fetchall():
        if claim := await _claim(connection, newsletter_id, with_body=False):
            await describe_by(connection, publication_id, claim)


async def find_unsubscribe_link(connection: Connection, publication_id: int) -> None:
    """If that header had no web link. Bodies can be slow to read, so the library must not be locked."""
    cursor = await connection.execute(
        """SELECT newsletters.id, described_at FROM newsletters
           JOIN publications ON publications.id = publication_id AND address = sender_address
           WHERE publication_id = %s AND described_at IS NOT NULL
           AND coalesce(unsubscribe_url, '') !~* '^http'
           AND verdict <> 'held' AND NOT forwarded AND dmarc <> 'fail' AND (dmarc = 'pass' OR NOT verified)
           ORDER BY received_at DESC LIMIT %s""",
        [publication_id, _ISSUES_SEARCHED],
    )
    for newsletter_id, described_at in await cursor.fetchall():
        claim = await _claim(connection, newsletter_id, with_body=True)
        if claim and claim.unsubscribe_url:
            await connection.execute(  # unless an issue has come or gone meanwhile
                """UPDATE publications SET unsubscribe_url = %s WHERE id = %s AND described_at = %s
                   AND EXISTS (SELECT FROM newsletters WHERE id = %s)""",
                [claim.unsubscribe_url, publication_id, described_at, newsletter_id],
            )
            return


async def _claim(connection: Connection, newsletter_id: int, with_body: bool) -> Claim | None:
    """What an issue says of its publication. Only the original holds that."""
    stored = (await mails_by_id(connection, [newsletter_id])).get(newsletter_id)
    raw = await original_of(connection, newsletter_id)
    return await asyncio.to_thread(_read_claim, raw, stored, with_body) if stored and raw else None


def _read_claim(raw: bytes, stored: StoredMail, with_body: bool) -> Claim | None:
    try:
        mail = parse_mail(raw)
        is_searched = with_body and len(raw) <= LARGE_MAIL_BYTES
        link = unsubscribe_link(read_document(mail, "html5lib")) if is_searched else None
    except PermanentFailure:  # an earlier release may have had wider limits
        return None
    return claim_of(mail, Contents(unsubscribe_url=link), stored)
