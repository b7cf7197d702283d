"""Messages that a folder's position has moved past without taking them."""

from dataclasses import dataclass
from typing import Literal

from inbound.db.pool import Connection
from inbound.intake.imap.mailboxes import Listed

# "interrupted": the connection ended while it was being read, which may be chance or the message's doing.
Cause = Literal["oversized", "withheld", "interrupted"]


@dataclass(frozen=True, slots=True)
class Skipped:
    message: Listed
    imported: bool
    due: bool


async def note(
    connection: Connection, mailbox: str, message: Listed, imported: bool, cause: Cause, detail: str
) -> None:
    await connection.execute(
        """INSERT INTO skipped_messages (mailbox, uid, bytes, received_at, imported, cause, detail)
           VALUES (%s, %s, %s, %s, %s, %s, %s)
           ON CONFLICT (mailbox, uid) DO UPDATE
           SET bytes = excluded.bytes, cause = excluded.cause, detail = excluded.detail,
               last_tried_at = now()""",
        [mailbox, message.uid, message.bytes, message.received_at, imported, cause, detail],
    )


async def of_mailbox(connection: Connection, mailbox: str, max_bytes: int) -> list[Skipped]:
    """Longest untried first. The longer one has failed the longer it waits, up to an hour."""
    cursor = await connection.execute(
        """SELECT uid, bytes, received_at, imported,
                  CASE WHEN cause = 'oversized' THEN bytes <= %s
                       ELSE now() - last_tried_at >= least((last_tried_at - first_tried_at) / 4, '1 hour') END
           FROM skipped_messages WHERE mailbox = %s ORDER BY last_tried_at""",
        [max_bytes, mailbox],
    )
    return [Skipped(Listed(uid, size, at), imported, due) async for uid, size, at, imported, due in cursor]


async def forget(connection: Connection, mailbox: str, uids: list[int]) -> None:
    await connection.execute(
        "DELETE FROM skipped_messages WHERE mailbox = %s AND uid = ANY(%s)", [mailbox, uids]
    )
