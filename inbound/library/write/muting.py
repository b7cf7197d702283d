"""Muting and allowing. Each change is one transaction, with all that follows from it for stored mail."""

from collections.abc import Sequence
from dataclasses import replace

from inbound.db.pool import Connection
from inbound.db.rows import columns
from inbound.jobs.kinds import RESCORE
from inbound.jobs.later import enqueue_once
from inbound.library import senders
from inbound.library.read.newsletters import link_ids_of
from inbound.library.read.publications import get_publication, issue_ids
from inbound.library.write.links import add_links
from inbound.library.write.locks import lock_library
from inbound.library.write.model import StoredMail
from inbound.library.write.newsletters import mails_by_id
from inbound.library.write.refresh import refresh_links
from inbound.library.write.withheld import take_withheld

_MAILS_AT_ONCE = 200


async def set_rule(connection: Connection, sender: str, rule: senders.Rule | None) -> bool:
    """None forgets the rule, and gives False if there was none. Raises BadSender."""
    sender = senders.normal_sender(sender)
    async with connection.transaction():
        await lock_library(connection)
        written = await senders.write_rule(connection, sender, rule)
        cursor = await connection.execute(
            """SELECT id FROM newsletters WHERE %s IN (
                   sender_address, '@' || split_part(sender_address, '@', -1),
                   forwarded_by, '@' || split_part(forwarded_by, '@', -1))""",
            [sender],
        )
        mails = await mails_by_id(connection, [found for (found,) in await cursor.fetchall()])
        changed = [
            mail.id for mail in await under_rules(connection, list(mails.values())) if mail != mails[mail.id]
        ]
        await reconsider(connection, changed)
    return written


async def unmute_sender(connection: Connection, sender: str) -> bool:
    """Go back to the rule from before the mute. Returns False if no rule mutes exactly this sender."""
    sender = senders.normal_sender(sender)
    rules = await senders.rules_for(connection, [sender])
    return rules.rules.get(sender) == "mute" and await set_rule(connection, sender, None)


async def set_muted(connection: Connection, publication_id: int, muted: bool) -> bool:
    """Mute or unmute one publication, and leave the sender rules alone."""
    async with connection.transaction():
        await lock_library(connection)
        await connection.execute("UPDATE publications SET muted = %s WHERE id = %s", [muted, publication_id])
        await reconsider(connection, await issue_ids(connection, publication_id))
        return await get_publication(connection, publication_id) is not None


async def under_rules(connection: Connection, mails: Sequence[StoredMail]) -> list[StoredMail]:
    """The same mails, with `muted` and `allowed` as the present rules have them."""
    addresses = [address for mail in mails for address in (mail.sender_address, mail.forwarded_by)]
    rules = await senders.rules_for(connection, addresses)
    cursor = await connection.execute("SELECT id FROM publications WHERE muted")
    muted = {publication_id for (publication_id,) in await cursor.fetchall()}
    return [
        replace(
            mail,
            muted=mail.publication_id in muted
            or "mute" in (rules.rule(mail.sender_address), rules.rule(mail.forwarded_by)),
            allowed=mail.dmarc != "fail" and rules.allows(mail.writer),
        )
        for mail in mails
    ]


async def apply_rules(connection: Connection, newsletter_ids: Sequence[int]) -> dict[int, StoredMail]:
    mails = await under_rules(connection, list((await mails_by_id(connection, newsletter_ids)).values()))
    if mails:
        await connection.execute(
            """UPDATE newsletters SET muted = new.muted, allowed = new.allowed
               FROM unnest(%s::bigint[], %s::boolean[], %s::boolean[]) AS new (id, muted, allowed)
               WHERE newsletters.id = new.id""",
            columns((mail.id, mail.muted, mail.allowed) for mail in mails),
        )
    return {mail.id: mail for mail in mails}


async def reconsider(connection: Connection, newsletter_ids: Sequence[int]) -> None:
    """Bring these mails and their links in line with the rules. The caller has locked the library."""
    if not newsletter_ids:
        return
    link_ids = await link_ids_of(connection, newsletter_ids)
    mails = await apply_rules(connection, newsletter_ids)
    free = [mail.id for mail in mails.values() if not mail.withheld]
    for start in range(0, len(free), _MAILS_AT_ONCE):
        await add_links(
            connection, await take_withheld(connection, free[start : start + _MAILS_AT_ONCE]), mails
        )
    await refresh_links(connection, link_ids)
    await enqueue_once(connection, RESCORE)
