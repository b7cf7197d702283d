"""An issue that is itself something to read shares its entry with links to its web address, if it may."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from inbound.db.pool import Connection
from inbound.library.write.model import Appearance, StoredMail
from inbound.library.write.publications.identity import speaks_for
from inbound.urls.sites import publishes_on


class _Holder(NamedTuple):
    """The entry that has a web address already."""

    source_id: int
    text_in: int | None
    title: str | None  # of that text

    def admits(self, issue: Appearance, mail: StoredMail) -> bool:
        if mail.id in (self.source_id, self.text_in):
            return True
        if self.text_in:  # the same issue again, and not the next one at the same address
            return self.title == issue.title and (
                not issue.site or publishes_on(mail.sender_address, issue.site)
            )
        return speaks_for(mail, issue.site)


async def keep_issues_apart(
    connection: Connection, appearances: Sequence[Appearance], mails: Mapping[int, StoredMail]
) -> Sequence[Appearance]:
    """Anyone can call a page their own. Where that would take over an entry, the issue gets another."""
    claimed = {one.url_hash for one in appearances if one.reading_minutes}
    if not claimed:
        return appearances
    cursor = await connection.execute(
        """SELECT url_hash, source_id, text_in, said.title FROM links
           LEFT JOIN newsletter_links said ON link_id = id AND newsletter_id = text_in
           WHERE url_hash = ANY(%b)""",
        [list(claimed)],
    )
    holders = {url_hash: _Holder(*holder) for url_hash, *holder in await cursor.fetchall()}
    result = list(appearances)
    for index, one in enumerate(appearances):
        if one.url_hash not in claimed:
            continue
        holder = holders.setdefault(one.url_hash, _Holder(one.newsletter_id, None, one.title))
        if not one.reading_minutes:
            continue
        if holder.admits(one, mails[one.newsletter_id]):
            holders[one.url_hash] = _Holder(one.newsletter_id, one.newsletter_id, one.title)
        else:
            result[index] = one._replace(url_hash=hashlib.sha256(b"issue %d" % one.newsletter_id).digest())
    return result
