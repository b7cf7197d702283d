"""Deleting mail, with all that only it brought. Each returns False if there is no such thing."""

import asyncio
import contextlib
from collections.abc import Sequence

from inbound.db.pool import Connection
from inbound.errors import PermanentFailure
from inbound.jobs.kinds import RESCORE
from inbound.jobs.later import enqueue_once
from inbound.library.feeds import forget_first_urls
from inbound.library.originals import original_of
from inbound.library.read.newsletters import link_ids_of
from inbound.library.read.publications import issue_ids
from inbound.library.write.locks import lock_library
from inbound.library.write.model import Contents
from inbound.library.write.newsletters import mails_by_id
from inbound.library.write.publications.assign import (
    describe_anew,
    drop_empty_publications,
    without_describing_mail,
)
from inbound.library.write.publications.identity import Claim, claim_of
from inbound.library.write.refresh import refresh_links
from inbound.mail.parse import parse_mail


async def delete_newsletter(connection: Connection, newsletter_id: int) -> bool:
    async with connection.transaction():
        await lock_library(connection)
        return await _delete_newsletters(connection, [newsletter_id])


async def delete_publication(connection: Connection, publication_id: int) -> bool:
    """With all of its mail, held mail included."""
    async with connection.transaction():
        await lock_library(connection)
        return await _delete_newsletters(connection, await issue_ids(connection, publication_id))


async def delete_dead_letter(connection: Connection, intake_id: int) -> bool:
    async with connection.transaction():
        cursor = await connection.execute(
            "SELECT fingerprint FROM inbound_intake WHERE id = %s AND status = 'failed' FOR UPDATE",
            [intake_id],
        )
        fingerprints = [fingerprint for (fingerprint,) in await cursor.fetchall()]
        await _delete_originals(connection, fingerprints)
    return bool(fingerprints)


async def settle_links(connection: Connection, link_ids: Sequence[int]) -> None:
    """After these links have lost sources: take away the words and authors that nobody gives them now."""
    cursor = await connection.execute(
        "SELECT DISTINCT author_id FROM link_authors WHERE link_id = ANY(%s)", [link_ids]
    )
    author_ids = [author_id for (author_id,) in await cursor.fetchall()]
    await connection.execute(
        """DELETE FROM link_authors named WHERE link_id = ANY(%s) AND NOT EXISTS (
               SELECT FROM newsletter_links WHERE link_id = named.link_id AND author_id = named.author_id)""",
        [link_ids],
    )
    await refresh_links(connection, link_ids)
    await connection.execute(
        """DELETE FROM authors WHERE id = ANY(%s)
           AND NOT EXISTS (SELECT FROM link_authors WHERE author_id = authors.id)
           AND NOT EXISTS (SELECT FROM links WHERE author_id = authors.id)""",
        [author_ids],
    )
    await connection.execute(
        """UPDATE authors SET name = (
               SELECT byline FROM link_authors JOIN newsletter_links USING (link_id, author_id)
               WHERE author_id = authors.id ORDER BY byline = authors.name DESC NULLS LAST LIMIT 1)
           WHERE name IS NOT NULL AND id = ANY(%s)""",
        [author_ids],
    )


async def _delete_newsletters(connection: Connection, newsletter_ids: Sequence[int]) -> bool:
    link_ids = await link_ids_of(connection, newsletter_ids)
    await connection.execute(
        """DELETE FROM link_features USING links
           WHERE id = link_id AND id = ANY(%s) AND source_id = ANY(%s)""",
        [link_ids, newsletter_ids],
    )
    cursor = await connection.execute(
        "DELETE FROM newsletters WHERE id = ANY(%s) RETURNING fingerprint, publication_id", [newsletter_ids]
    )
    if not (deleted := await cursor.fetchall()):
        return False
    await settle_links(connection, link_ids)
    await forget_first_urls(connection, link_ids)
    publication_ids = list({publication_id for _, publication_id in deleted if publication_id})
    await drop_empty_publications(connection, publication_ids)
    for publication_id in await without_describing_mail(connection, publication_ids):
        await describe_anew(connection, publication_id, await _best_claim(connection, publication_id))
    await _delete_originals(connection, [fingerprint for fingerprint, _ in deleted])
    await enqueue_once(connection, RESCORE)
    return True


async def _best_claim(connection: Connection, publication_id: int) -> Claim | None:
    """What its latest trusted issue says of it. Only the original holds that."""
    cursor = await connection.execute(
        """SELECT id FROM newsletters WHERE publication_id = %s AND verdict <> 'held'
           ORDER BY forwarded, dmarc = 'fail', dmarc <> 'pass', received_at DESC LIMIT 1""",
        [publication_id],
    )
    for stored in (await mails_by_id(connection, [found async for (found,) in cursor])).values():
        if raw := await original_of(connection, stored.id):
            with contextlib.suppress(PermanentFailure):  # an earlier release may have had wider limits
                # Its HTML is not read, since the library is locked meanwhile.
                return claim_of(await asyncio.to_thread(parse_mail, raw), Contents(), stored)
    return None


async def _delete_originals(connection: Connection, fingerprints: Sequence[bytes]) -> None:
    """With their intake rows gone the mails can be added again, but IMAP skips what `deleted_mail` has."""
    cursor = await connection.execute(
        "DELETE FROM inbound_intake WHERE fingerprint = ANY(%s) RETURNING id", [fingerprints]
    )
    await connection.execute(
        "DELETE FROM events WHERE type = 'intake.failed' AND (data ->> 'intake_id')::bigint = ANY(%s)",
        [[intake_id for (intake_id,) in await cursor.fetchall()]],
    )
    await connection.execute("DELETE FROM originals WHERE fingerprint = ANY(%s)", [fingerprints])
    await connection.execute(
        "INSERT INTO deleted_mail SELECT unnest(%s::bytea[]) ON CONFLICT DO NOTHING", [fingerprints]
    )
