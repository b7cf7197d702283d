"""Keeping a first sync under Gmail's limit of 2,500 MB a day, past which it locks IMAP out."""

from datetime import datetime

from inbound.db.pool import Connection

# Gmail's day may straddle two of ours, and new mail and the reader's other programs need their share.
GMAIL_BYTES_PER_DAY = 1_000_000_000


async def count_download(connection: Connection, account: str, size: int) -> None:
    await connection.execute(
        """INSERT INTO mailbox_downloads AS today VALUES (%s, %s, now() + interval '24 hours')
           ON CONFLICT (account) DO UPDATE SET
               bytes = excluded.bytes + CASE WHEN today.day_ends_at > now() THEN today.bytes ELSE 0 END,
               day_ends_at = CASE WHEN today.day_ends_at > now() THEN today.day_ends_at
                                  ELSE excluded.day_ends_at END""",
        [account, size],
    )


async def paused_until(connection: Connection, account: str) -> datetime | None:
    """When old mail may be fetched again, if today's share is used up."""
    cursor = await connection.execute(
        """SELECT day_ends_at FROM mailbox_downloads
           WHERE account = %s AND bytes >= %s AND day_ends_at > now()""",
        [account, GMAIL_BYTES_PER_DAY],
    )
    row = await cursor.fetchone()
    return row[0] if row else None
