"""An issue's own text, whether or not the later job has stored it yet."""

import asyncio
from collections.abc import Sequence

from inbound.db.pool import Connection
from inbound.errors import PermanentFailure
from inbound.extract.issue.text import IssueText, SharedText, issue_text
from inbound.library.originals import original_of
from inbound.mail.body.tree import Parser
from inbound.mail.model import Mail


async def text_of(
    connection: Connection, newsletter_id: int, parser: Parser = "html5lib"
) -> IssueText | None:
    """Of any stored mail, for its owner."""
    raw = await original_of(connection, newsletter_id)
    try:
        return None if raw is None else await asyncio.to_thread(issue_text, raw, parser)
    except PermanentFailure:  # stored by a release that had other limits
        return IssueText(Mail(), [], [])


async def shared_texts(
    connection: Connection, newsletter_ids: Sequence[int], *, private: bool = False
) -> dict[int, SharedText]:
    """For feeds, exports and assistants, so held and account mail are left out unless `private`."""
    cursor = await connection.execute(
        """SELECT id, html, reader_addresses FROM newsletters LEFT JOIN newsletter_texts ON newsletter_id = id
           WHERE id = ANY(%s) AND (%s OR (verdict <> 'held' AND NOT account))""",
        [list(newsletter_ids), private],
    )
    texts = {}
    for newsletter_id, html, addresses in await cursor.fetchall():
        if html is not None:
            texts[newsletter_id] = SharedText(html)
        elif text := await text_of(connection, newsletter_id):
            texts[newsletter_id] = await asyncio.to_thread(text.shared, addresses)
    return texts
