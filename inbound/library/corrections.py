"""The reader's "not a story" and "this is a story": the `corrections` table."""

from collections import defaultdict

from inbound.db.pool import Connection
from inbound.extract.model import Kind
from inbound.library.write.learning import apply_learning
from inbound.library.write.locks import lock_library
from inbound.library.write.model import Appearance
from inbound.library.write.newsletters import mails_by_id
from inbound.library.write.refresh import refresh_links


async def correct(connection: Connection, link_id: int, kind: Kind) -> list[int]:
    """It also holds for that place in the publication's later issues.

    Gives the link and the others whose kind changed with it, or nothing if there is no such link.
    """
    async with connection.transaction():
        await lock_library(connection)
        cursor = await connection.execute(
            """INSERT INTO corrections (link_id, newsletter_id, kind)
               SELECT id, source_id, %s FROM links WHERE id = %s
               ON CONFLICT (link_id) DO UPDATE SET kind = excluded.kind, made_at = excluded.made_at
               RETURNING newsletter_id""",
            [kind, link_id],
        )
        if not (row := await cursor.fetchone()):
            return []
        others = await _learn_again(connection, link_id, row[0])
        await connection.execute("UPDATE links SET kind = %s WHERE id = %s", [kind, link_id])
    return [link_id, *others]


async def forget(connection: Connection, link_id: int) -> list[int]:
    """Undoes a correction, and all that was learned from it. Gives the links as `correct` does."""
    async with connection.transaction():
        await lock_library(connection)
        cursor = await connection.execute(
            "DELETE FROM corrections WHERE link_id = %s RETURNING newsletter_id", [link_id]
        )
        if not (row := await cursor.fetchone()):
            return []
        others = await _learn_again(connection, link_id, row[0])
        # Refreshing leaves a decided link as the reader saw it.
        await connection.execute(
            """UPDATE links SET kind = said.kind FROM newsletter_links said
               WHERE id = %s AND status <> 'awaiting' AND link_id = id AND newsletter_id = source_id""",
            [link_id],
        )
    return [link_id, *others]


async def correction_of(connection: Connection, link_id: int) -> Kind | None:
    cursor = await connection.execute("SELECT kind FROM corrections WHERE link_id = %s", [link_id])
    row = await cursor.fetchone()
    return row[0] if row else None


async def _learn_again(connection: Connection, link_id: int, newsletter_id: int | None) -> list[int]:
    """For the mail of the corrected link, and the stored issues that may have a link in its place."""
    cursor = await connection.execute(
        """SELECT link_id, kind, newsletter_id, position, (SELECT url_hash FROM links WHERE id = link_id),
                  url, site, coalesce(found_kind, kind), title, summary, place, reading_minutes
           FROM newsletter_links WHERE newsletter_id IN (
               SELECT issue.id FROM newsletter_links corrected
               JOIN newsletters mail ON mail.id = corrected.newsletter_id
               JOIN newsletters issue ON issue.publication_id = mail.publication_id
               JOIN newsletter_links said ON said.newsletter_id = issue.id
                AND split_part(said.place, ' ', 1) = split_part(corrected.place, ' ', 1)
               WHERE corrected.link_id = %s AND mail.id = %s AND issue.received_at >= mail.received_at
                 AND (issue.id = mail.id OR said.place <> ''))""",
        [link_id, newsletter_id],
    )
    stored, found = defaultdict(list), defaultdict(list)
    for its_id, kind, *said in await cursor.fetchall():
        one = Appearance(*said)
        stored[one.newsletter_id].append((its_id, kind))
        found[one.newsletter_id].append(one)
    mails = await mails_by_id(connection, list(found))
    changes = [
        (one.kind, one.found_kind, one.newsletter_id, its_id)
        for mail_id, said in (await apply_learning(connection, list(mails.values()), found)).items()
        for (its_id, kind), one in zip(stored[mail_id], said, strict=True)
        if one.kind != kind
    ]
    await cursor.executemany(
        "UPDATE newsletter_links SET kind = %s, found_kind = %s WHERE newsletter_id = %s AND link_id = %s",
        changes,
    )
    others = list({its_id for *_, its_id in changes} - {link_id})
    before = await _kinds(connection, others)
    await refresh_links(connection, [link_id, *others])
    return [its_id for its_id, _ in sorted(await _kinds(connection, others) - before)]


async def _kinds(connection: Connection, link_ids: list[int]) -> set[tuple[int, Kind]]:
    cursor = await connection.execute("SELECT id, kind FROM links WHERE id = ANY(%s)", [link_ids])
    return set(await cursor.fetchall())
