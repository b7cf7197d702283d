"""What status says of the folders that have been followed in the last hour."""

from datetime import UTC

from inbound.db.pool import Connection

MAX_DETAILS_NAMED = 5  # senders of oversized mail, or the server's reasons
_FOLLOWED = "checked_at > now() - interval '1 hour'"


async def mailbox_problems(connection: Connection) -> list[str]:
    cursor = await connection.execute(
        f"SELECT name, problem FROM mailboxes WHERE {_FOLLOWED} AND problem IS NOT NULL ORDER BY name"
    )
    problems = [f"IMAP {name}: {problem}" async for name, problem in cursor]
    # One dropped connection is routine, and the message is read at the next try.
    cursor = await connection.execute(
        f"""SELECT name, cause = 'oversized', count(*), max(bytes), max(received_at),
                   (array_agg(uid ORDER BY received_at DESC))[1],
                   (array_agg(detail ORDER BY received_at DESC))[:100]
            FROM mailboxes JOIN skipped_messages ON mailbox = name
            WHERE {_FOLLOWED} AND (cause <> 'interrupted' OR last_tried_at > first_tried_at)
            GROUP BY 1, 2 ORDER BY 1, 2"""
    )
    async for name, oversized, count, largest, latest, latest_uid, details in cursor:
        messages, when = f"message{'s' * (count > 1)}", f"{latest.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
        named = [*dict.fromkeys(filter(None, details))][:MAX_DETAILS_NAMED]
        if oversized:
            senders = ", ".join(named)
            problems.append(
                f"IMAP {name}: {count:,} oversized {messages} skipped{senders and f', from {senders}'}, "
                f"the latest of {when}. "
                f"Raise INBOUND_MAX_BODY_BYTES to {largest}, or move such mail out of the folder."
            )
        else:
            problems.append(
                f"IMAP {name}: the server did not give {count:,} {messages}, the latest of {when} "
                f"(UID {latest_uid}). {' '.join(named)} Such mail is tried again while it is in the folder."
            )
    return problems


async def mailbox_progress(connection: Connection) -> list[str]:
    cursor = await connection.execute(
        f"""SELECT name, backlog_total - backlog_left, backlog_total,
                   CASE WHEN paused_until > now() THEN paused_until END
            FROM mailboxes WHERE {_FOLLOWED} AND backlog_left > 0 ORDER BY name"""
    )
    return [
        f"IMAP {name}: the first sync has read {read:,} of {total:,} messages."
        + (
            f" It goes on at {until.astimezone(UTC):%Y-%m-%d %H:%M} UTC, to stay under Gmail's daily limit."
            if until
            else ""
        )
        async for name, read, total, until in cursor
    ]
