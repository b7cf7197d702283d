"""Replacing what is stored of a mail with a new reading, and keeping every decision."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from inbound.db.pool import Connection
from inbound.library.read.newsletters import link_ids_of
from inbound.library.reader import reader_addresses
from inbound.library.write.deleting import settle_links
from inbound.library.write.learning import apply_learning, forget_wordings, remember
from inbound.library.write.links import add_links
from inbound.library.write.locks import lock_library
from inbound.library.write.model import Appearance, Contents, StoredMail, appearances_of
from inbound.library.write.muting import apply_rules
from inbound.library.write.newsletters import mails_by_id, record_reading
from inbound.library.write.publications.assign import assign_publications, drop_empty_publications
from inbound.library.write.publications.identity import claim_of
from inbound.library.write.publications.own_text import keep_issues_apart
from inbound.library.write.withheld import take_withheld, withhold
from inbound.mail.model import Mail


async def revise(connection: Connection, newsletter_id: int, mail: Mail, contents: Contents) -> int:
    """One transaction. Returns the number of links that the newsletter no longer carries."""
    async with connection.transaction():
        await lock_library(connection)
        if not (before := (await mails_by_id(connection, [newsletter_id])).get(newsletter_id)):
            return 0
        found = appearances_of(newsletter_id, contents)
        appearances = await keep_issues_apart(connection, found, {newsletter_id: before})
        link_ids = await link_ids_of(connection, [newsletter_id])
        [publication_id] = await assign_publications(connection, [claim_of(mail, contents, before)])
        addresses = list(dict.fromkeys(before.reader_addresses + reader_addresses(mail)))
        after = replace(before, publication_id=publication_id, reader_addresses=addresses)
        await record_reading(connection, after, contents)
        await drop_empty_publications(connection, [before.publication_id])
        if contents.account:
            await connection.execute("DELETE FROM events WHERE newsletter_id = %s", [newsletter_id])
        after = (await apply_rules(connection, [newsletter_id]))[newsletter_id]
        dropped = await _replace_links(connection, after, appearances)
        await settle_links(connection, link_ids)
    return dropped


async def _replace_links(connection: Connection, mail: StoredMail, appearances: Sequence[Appearance]) -> int:
    await take_withheld(connection, [mail.id])
    await _follow_new_addresses(connection, mail.id, appearances)
    await forget_wordings(connection, mail.id)
    await remember(connection, {mail.id: appearances})
    appearances = (await apply_learning(connection, [mail], {mail.id: appearances}))[mail.id]
    # A decided link stays even if it is no longer found, but a secret does not.
    cursor = await connection.execute(
        """DELETE FROM newsletter_links USING links
           WHERE newsletter_id = %(mail)s AND id = link_id
             AND (status = 'awaiting' OR url_hash = ANY(%(found)s) OR %(account)s)
           RETURNING url_hash <> ALL(%(found)s)""",
        {"mail": mail.id, "found": [one.url_hash for one in appearances], "account": mail.account},
    )
    lost = [is_lost for (is_lost,) in await cursor.fetchall()]
    if mail.withheld and not lost:
        await withhold(connection, appearances)
    else:
        await add_links(connection, appearances, {mail.id: mail})
    return sum(lost)


async def _follow_new_addresses(
    connection: Connection, newsletter_id: int, appearances: Sequence[Appearance]
) -> None:
    """A link keeps its id when its story is now found at a better address, as behind a decoded tracker."""
    cursor = await connection.execute(
        """SELECT min(id), said.title FROM newsletter_links said JOIN links ON id = link_id
           WHERE newsletter_id = %(mail)s AND url_hash <> ALL(%(found)s)
             AND NOT EXISTS (SELECT FROM newsletter_links WHERE link_id = id AND newsletter_id <> %(mail)s)
           GROUP BY said.title HAVING count(*) = 1""",
        {"mail": newsletter_id, "found": [one.url_hash for one in appearances]},
    )
    titles = Counter(one.title for one in appearances)
    by_title = {one.title: one for one in appearances if one.title and titles[one.title] == 1}
    await cursor.executemany(
        """UPDATE links SET url_hash = %(hash)s, url = %(url)s, site = %(site)s
           WHERE id = %(id)s AND NOT EXISTS (SELECT FROM links WHERE url_hash = %(hash)s)""",
        [
            {"id": link_id, "hash": one.url_hash, "url": one.url, "site": one.site}
            for link_id, title in await cursor.fetchall()
            if (one := by_title.get(title))
        ],
    )
