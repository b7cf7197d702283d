"""Applying what is known of a publication to its mails' links, and the `newsletter_wordings` table."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple
from zlib import crc32

from psycopg.rows import args_row

from inbound.db.pool import Connection
from inbound.db.rows import copy_rows, id_array
from inbound.extract.model import Kind
from inbound.extract.signatures import is_same_place
from inbound.library.write.model import Appearance, StoredMail

ISSUES_COMPARED = 3


class _Correction(NamedTuple):
    publication_id: int
    received_at: datetime
    newsletter_id: int
    url_hash: bytes
    place: str
    kind: Kind

    def is_before(self, mail: StoredMail) -> bool:
        return (self.received_at, self.newsletter_id) < (mail.received_at, mail.id)


async def remember(connection: Connection, found: Mapping[int, Sequence[Appearance]]) -> None:
    """Records the wordings of newly read mails, by their ids."""
    rows = [
        (newsletter_id, id_array(_wording(one) for one in said if one.kind == "article"))
        for newsletter_id, said in found.items()
    ]
    await copy_rows(connection, "COPY newsletter_wordings (newsletter_id, wordings) FROM STDIN", rows)


async def forget_wordings(connection: Connection, newsletter_id: int) -> None:
    await connection.execute("DELETE FROM newsletter_wordings WHERE newsletter_id = %s", [newsletter_id])


async def apply_learning(
    connection: Connection, mails: Sequence[StoredMail], found: Mapping[int, Sequence[Appearance]]
) -> dict[int, list[Appearance]]:
    """`found` has the kinds that extraction gave. The mails are stored already."""
    earlier = await _earlier_issues(connection, [mail.id for mail in mails])
    corrections = await _corrections(connection, {mail.publication_id for mail in mails})
    return {mail.id: _learned(mail, found[mail.id], earlier[mail.id], corrections) for mail in mails}


def _learned(
    mail: StoredMail, said: Sequence[Appearance], earlier: list[set[int]], corrections: list[_Correction]
) -> list[Appearance]:
    by_place: list[_Correction] = []  # the latest first
    by_page = {}
    for one in reversed(corrections):
        if one.newsletter_id == mail.id:
            by_page[one.url_hash] = one.kind
        elif one.publication_id == mail.publication_id and one.is_before(mail):
            by_place.append(one)
    recurring = [_recurs(link, earlier) for link in said]
    is_resent = sum(recurring) == sum(link.kind == "article" for link in said)
    learned = []
    for link, recurs in zip(said, recurring, strict=True):
        kind = link.kind
        if link.reading_minutes is None:  # only its own correction takes the issue itself off the list
            taught = next((one.kind for one in by_place if is_same_place(one.place, link.place)), None)
            kind = taught or ("mention" if recurs and not is_resent else kind)
        kind = by_page.get(link.url_hash, kind)
        learned.append(link if kind == link.kind else link._replace(kind=kind, found_kind=link.kind))
    return learned


def _recurs(link: Appearance, issues: list[set[int]]) -> bool:
    # A story may run twice. Behind a tracker, its second link would only be a duplicate.
    if link.kind != "article" or not link.title or len(issues) < (2 if link.site else 1):
        return False
    wording = _wording(link)
    return all(wording in issue for issue in issues)


def _wording(link: Appearance) -> int:
    """Equal for the same title and blurb, whatever the address."""
    undated = (link.summary or "").encode().translate(None, b"0123456789")
    return crc32(f"{link.title}\n".encode() + undated)


async def _earlier_issues(connection: Connection, newsletter_ids: list[int]) -> dict[int, list[set[int]]]:
    cursor = await connection.execute(
        """SELECT mail.id, wordings FROM newsletters mail, LATERAL (
               SELECT id FROM newsletters
               WHERE publication_id = mail.publication_id AND verdict <> 'held'
                 AND (received_at, id) < (mail.received_at, mail.id)
               ORDER BY received_at DESC, id DESC LIMIT %s) earlier,
           LATERAL (SELECT wordings FROM newsletter_wordings WHERE newsletter_id = earlier.id LIMIT 1) said
           WHERE mail.id = ANY(%b) AND wordings <> '{}'""",
        [ISSUES_COMPARED, newsletter_ids],
        binary=True,
    )
    issues = defaultdict(list)
    for newsletter_id, wordings in await cursor.fetchall():
        issues[newsletter_id].append(set(wordings))
    return issues


async def _corrections(connection: Connection, publication_ids: set[int | None]) -> list[_Correction]:
    """The latest last."""
    cursor = connection.cursor(row_factory=args_row(_Correction))
    await cursor.execute(
        """SELECT publication_id, received_at, newsletter_id, url_hash, place, corrections.kind
           FROM corrections JOIN newsletter_links USING (newsletter_id, link_id)
           JOIN newsletters ON newsletters.id = newsletter_id JOIN links ON links.id = link_id
           WHERE publication_id = ANY(%s) ORDER BY made_at""",
        [list(publication_ids - {None})],
    )
    return await cursor.fetchall()
