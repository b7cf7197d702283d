"""Deleting mail, with all that only it brought. Each returns False if there is no such thing."""

from collections.abc import Sequence

from inbound.db.pool import Connection
from inbound.jobs.kinds import RESCORE
from inbound.jobs.later import enqueue_once
from inbound.library.feeds import forget_first_urls
from inbound.library.read.newsletters import link_ids_of
from inbound.library.read.publications import issue_ids
from inbound.library.write.locks import lock_library
from inbound.library.write.publications.assign import drop_empty_publications
from inbound.library.write.publications.survivors import (
    describe_anew,
    find_unsubscribe_link,
    without_describing_mail,
)
from inbound.library.write.refresh import refresh_links


async def delete_newsletter(connection: Connection, newsletter_id: int) -> bool:
    async with connection.transaction():
        await lock_library(connection)
        publication_ids = await _delete_newsletters(connection, [newsletter_id])
        undescribed = await without_describing_mail(connection, publication_ids)
        for publication_id in undescribed:
            await describe_anew(connection, publication_id)
    for publication_id in undescribed:
        await find_unsubscribe_link(connection, publication_id)
    return bool(publication_ids)


async def delete_publication(connection: Connection, publication_id: int) -> bool:
    """With all of its mail, held mail included."""
    async with connection.transaction():
        await lock_library(connection)
        return bool(await _delete_newsletters(connection, await issue_ids(connection, publication_id)))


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


async def _delete_newsletters(connection: Connection, newsletter_ids: Sequence[int]) -> list[int | None]:
    """Gives the publications that they were in, with None for mail that was in none."""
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
        return []
    await settle_links(connection, link_ids)
    await forget_first_urls(connection, link_ids)
    publication_ids = list({publication_id for _, publication_id in deleted})
    await drop_empty_publications(connection, publication_ids)
    await _delete_originals(connection, [fingerprint for fingerprint, _ in deleted])
    await enqueue_once(connection, RESCORE)
    return publication_ids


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
