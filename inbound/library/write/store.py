"""Putting a batch of analysed mails into the library."""

from collections.abc import Sequence
from dataclasses import replace

from inbound.db.pool import Connection
from inbound.db.rows import draw_ids
from inbound.library.reader import reader_addresses
from inbound.library.senders import storable_address
from inbound.library.write.announce import announce
from inbound.library.write.learning import apply_learning, remember
from inbound.library.write.links import add_links
from inbound.library.write.locks import lock_library
from inbound.library.write.model import Appearance, Arrival, StoredMail, appearances_of
from inbound.library.write.muting import under_rules
from inbound.library.write.newsletters import insert_newsletters, stored_fingerprints
from inbound.library.write.publications.assign import assign_publications
from inbound.library.write.publications.identity import claim_of
from inbound.library.write.withheld import withhold


async def store_mails(
    connection: Connection, arrivals: Sequence[Arrival], webhook_urls: Sequence[str], statement_seconds: float
) -> dict[bytes, int]:
    """In the caller's transaction. Returns the ids by fingerprint, but for mail that was stored before."""
    # Waiting for a lock is no mail's fault. So this one comes before the limit, and others fail sooner.
    await lock_library(connection)
    await connection.execute(
        "SELECT set_config('statement_timeout', %s, true), set_config('lock_timeout', %s, true)",
        [f"{statement_seconds}s", f"{statement_seconds * 2 / 3:.3f}s"],
    )
    new = {arrival.fingerprint: arrival for arrival in arrivals}
    for fingerprint in await stored_fingerprints(connection, list(new)):
        del new[fingerprint]
    if not new:
        return {}
    ids = await draw_ids(connection, "newsletters", len(new))
    mails = list(map(_stored, ids, new.values()))
    claims = [claim_of(one.mail, one.contents, mail) for mail, one in zip(mails, new.values(), strict=True)]
    assigned = zip(mails, await assign_publications(connection, claims), strict=True)
    mails = await under_rules(connection, [replace(mail, publication_id=found) for mail, found in assigned])
    pairs = list(zip(mails, new.values(), strict=True))
    await insert_newsletters(connection, pairs)

    found = {mail.id: appearances_of(mail.id, arrival.contents) for mail, arrival in pairs}
    await remember(connection, found)
    learned = await apply_learning(connection, mails, found)
    listed: list[Appearance] = []
    withheld: list[Appearance] = []
    for mail in mails:
        (withheld if mail.withheld else listed).extend(learned[mail.id])
    await withhold(connection, withheld)
    link_ids = await add_links(connection, listed, {mail.id: mail for mail in mails})
    await announce(connection, mails, listed, link_ids, webhook_urls)
    return dict(zip(new, ids, strict=True))


def _stored(newsletter_id: int, arrival: Arrival) -> StoredMail:
    mail, own_from = arrival.mail, arrival.authentication.from_address
    return StoredMail(
        id=newsletter_id,
        publication_id=None,
        received_at=arrival.received_at,
        subject=mail.subject,
        sender_address=storable_address(mail.sender.address) if mail.sender else None,
        forwarded=mail.forwarded,
        forwarded_by=storable_address(own_from) if mail.forwarded and own_from else None,
        reader_addresses=reader_addresses(mail),
        verdict=arrival.judgement.verdict,
        reasons=list(arrival.judgement.reasons),
        dmarc=arrival.authentication.dmarc,
        imported=arrival.imported,
        account=arrival.contents.account,
    )
