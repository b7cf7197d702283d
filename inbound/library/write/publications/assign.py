"""The tables `publications` and `publication_senders`: finding, making and describing publications."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from psycopg.rows import args_row

from inbound.db.pool import Connection
from inbound.db.rows import columns
from inbound.library.senders import allowed_among
from inbound.library.write.publications.identity import Claim, Sender, is_believed, matches, same_owner

_ISSUES_WEIGHED = 500  # the latest, whose senders tell whom a publication's mail comes from


class _Description(NamedTuple):
    id: int
    name: str
    address: str | None  # None while all of its mail is held
    unsubscribe_url: str | None
    described_at: datetime | None
    verified: bool  # the mail that described it passed DMARC


async def assign_publications(connection: Connection, claims: Sequence[Claim | None]) -> list[int | None]:
    """The publication of each mail, made if it is new. The caller has locked the library."""
    known = await _senders_like(connection, [claim for claim in claims if claim])
    stored = await _descriptions(connection, {found for _, found in known})
    described = dict(stored)
    unstored: dict[int, list[Claim]] = defaultdict(list)
    ids: list[int | None] = []
    for claim in claims:
        if claim is None:
            ids.append(None)
            continue
        refused: set[int] = set()
        for found in matches(claim, known):
            if found not in refused and await _admits(connection, described[found], claim, unstored[found]):
                break
            refused.add(found)
        else:
            created = await _create(connection, claim)
            found, described[created.id] = created.id, created
        if (claim.sender, found) not in known:
            await _add_sender(connection, claim.sender, found)
            known.append((claim.sender, found))
        is_aside = not claim.sender.list_id and any(sender.list_id for sender, one in known if one == found)
        described[found] = _described(described[found], claim, is_aside)
        unstored[found].append(claim)
        ids.append(found)
    await _describe(connection, [one for one in described.values() if one != stored.get(one.id)])
    return ids


async def drop_empty_publications(connection: Connection, ids: Sequence[int | None]) -> None:
    await connection.execute(
        """DELETE FROM publications WHERE id = ANY(%s::bigint[])
           AND NOT EXISTS (SELECT FROM newsletters WHERE publication_id = publications.id)""",
        [list(ids)],
    )


async def describe_by(connection: Connection, publication_id: int, claim: Claim) -> None:
    old = (await _descriptions(connection, {publication_id}))[publication_id]
    await _describe(connection, [_described(old, claim, is_aside=False)])


async def _admits(
    connection: Connection, publication: _Description, claim: Claim, unstored: Sequence[Claim]
) -> bool:
    # A From that fails DMARC is forged if the publication's own mail passes. Lists break signatures.
    if claim.dmarc == "fail" and claim.verdict == "flagged" and not claim.is_post and publication.verified:
        return False
    is_direct = not (claim.forwarded or claim.is_post)
    if is_direct and publication.described_at and same_owner(claim.address, publication.address, claim.dmarc):
        return True
    cursor = await connection.execute(
        """SELECT CASE WHEN forwarded THEN forwarded_by ELSE sender_address END, forwarded
           FROM newsletters WHERE publication_id = %s ORDER BY received_at DESC LIMIT %s""",
        [publication.id, _ISSUES_WEIGHED],
    )
    earlier = {*((one.writer, one.forwarded) for one in unstored), *await cursor.fetchall()}
    allowed = await allowed_among(connection, [claim.writer, *(writer for writer, _ in earlier)])
    # Anyone's forward gets in until the publication is allowed or verified, so it is no proof for the next.
    writers = {
        writer
        for writer, forwarded in earlier
        if writer and (is_direct or writer in allowed or not forwarded)
    }
    return is_believed(claim, writers, allowed, publication.verified)


def _described(old: _Description, claim: Claim, is_aside: bool) -> _Description:
    """`is_aside` is for a list's mail without its List-Id, such as a welcome."""
    if claim.verdict == "held":
        return old
    if old.address is None:
        old = old._replace(name=claim.name or old.name, address=claim.address)
    verified = claim.dmarc == "pass"
    if is_aside or claim.forwarded or claim.dmarc == "fail" or verified < old.verified:
        return old
    # Among equals the later mail wins, but no poster speaks for a discussion list that is described.
    if old.described_at and (
        claim.is_post or (verified == old.verified and claim.received_at < old.described_at)
    ):
        return old
    unsubscribe_url = claim.unsubscribe_url or old.unsubscribe_url
    return _Description(
        old.id, claim.name or old.name, claim.address, unsubscribe_url, claim.received_at, verified
    )


async def _senders_like(connection: Connection, claims: Sequence[Claim]) -> list[tuple[Sender, int]]:
    cursor = await connection.execute(
        """SELECT list_id, address, name, publication_id FROM publication_senders
           WHERE publication_id = ANY(ARRAY(
               SELECT publication_id FROM publication_senders
               WHERE list_id = ANY(%s::text[]) OR address = ANY(%s::text[]) OR name = ANY(%s::text[])))
           ORDER BY id""",
        [
            [claim.sender.list_id for claim in claims],
            [claim.address for claim in claims],
            [claim.sender.name for claim in claims],
        ],
    )
    return [(Sender(*sender), found) for *sender, found in await cursor.fetchall()]


async def _descriptions(connection: Connection, ids: set[int]) -> dict[int, _Description]:
    cursor = connection.cursor(row_factory=args_row(_Description))
    await cursor.execute(
        """SELECT id, name, address, unsubscribe_url, described_at, verified
           FROM publications WHERE id = ANY(%s)""",
        [list(ids)],
    )
    return {one.id: one for one in await cursor.fetchall()}


async def _create(connection: Connection, claim: Claim) -> _Description:
    name = claim.name or claim.address or claim.sender.list_id or ""
    cursor = await connection.execute("INSERT INTO publications (name) VALUES (%s) RETURNING id", [name])
    [(publication_id,)] = await cursor.fetchall()
    return _Description(publication_id, name, None, None, None, False)


async def _add_sender(connection: Connection, sender: Sender, publication_id: int) -> None:
    await connection.execute(
        "INSERT INTO publication_senders (list_id, address, name, publication_id) VALUES (%s, %s, %s, %s)",
        [*sender, publication_id],
    )


async def _describe(connection: Connection, descriptions: Sequence[_Description]) -> None:
    if descriptions:
        await connection.execute(
            """UPDATE publications SET name = CASE WHEN renamed THEN publications.name ELSE new.name END,
                   address = new.address, unsubscribe_url = new.unsubscribe_url,
                   described_at = new.described_at, verified = new.verified
               FROM unnest(%b::bigint[], %b::text[], %b::text[], %b::text[], %b::timestamptz[], %b::boolean[])
                    AS new (id, name, address, unsubscribe_url, described_at, verified)
               WHERE publications.id = new.id""",
            columns(descriptions),
        )
