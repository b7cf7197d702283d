"""What is stored about a followed IMAP folder: its position, its trouble and who follows it."""

from dataclasses import dataclass
from datetime import datetime

from psycopg.rows import class_row

from inbound.db.pool import Connection


@dataclass(frozen=True, slots=True)
class Position:
    """Still to read are the messages above `newest_uid`, and those up to `backlog_uid`."""

    uid_validity: int | None
    newest_uid: int
    backlog_uid: int
    renumbered: bool
    followed_since: datetime


@dataclass(frozen=True, slots=True)
class Listed:
    uid: int
    bytes: int
    received_at: datetime


async def claim(connection: Connection, name: str) -> bool:
    """Become the folder's one follower, for as long as this connection lasts."""
    cursor = await connection.execute("SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", [name])
    if await cursor.fetchone() != (True,):
        return False
    # By default the server would notice only after two hours that this machine has vanished.
    await connection.execute(
        "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
    )
    await connection.execute("INSERT INTO mailboxes (name) VALUES (%s) ON CONFLICT DO NOTHING", [name])
    # A corrected setting gives a new name. A folder that is still followed soon reports again.
    await connection.execute("UPDATE mailboxes SET checked_at = NULL WHERE name <> %s", [name])
    return True


async def position_of(connection: Connection, name: str) -> Position:
    cursor = connection.cursor(row_factory=class_row(Position))
    await cursor.execute(
        """SELECT uid_validity, newest_uid, backlog_uid, renumbered, followed_since
           FROM mailboxes WHERE name = %s""",
        [name],
    )
    (position,) = await cursor.fetchall()
    return position


async def start_over(connection: Connection, name: str, uid_validity: int, highest_uid: int) -> None:
    """Make all that the folder holds its backlog: it is new to us, or its UIDs have lost their meaning."""
    await connection.execute(
        """WITH forgotten AS (DELETE FROM oversized_messages WHERE mailbox = %(name)s)
           UPDATE mailboxes SET uid_validity = %(validity)s, newest_uid = %(uid)s, backlog_uid = %(uid)s,
                                renumbered = uid_validity IS NOT NULL
           WHERE name = %(name)s""",
        {"name": name, "validity": uid_validity, "uid": highest_uid},
    )


async def move_past(connection: Connection, name: str, uid: int) -> None:
    await connection.execute(
        """UPDATE mailboxes
           SET newest_uid = greatest(newest_uid, %(uid)s), backlog_uid = least(backlog_uid, %(uid)s - 1)
           WHERE name = %(name)s""",
        {"name": name, "uid": uid},
    )


async def note_oversized(connection: Connection, name: str, message: Listed) -> None:
    await connection.execute(
        """INSERT INTO oversized_messages VALUES (%s, %s, %s, %s)
           ON CONFLICT (mailbox, uid) DO UPDATE SET bytes = excluded.bytes""",
        [name, message.uid, message.bytes, message.received_at],
    )


async def oversized(connection: Connection, name: str) -> list[Listed]:
    cursor = connection.cursor(row_factory=class_row(Listed))
    await cursor.execute("SELECT uid, bytes, received_at FROM oversized_messages WHERE mailbox = %s", [name])
    return await cursor.fetchall()


async def forget_oversized(connection: Connection, name: str, uid: int) -> None:
    await connection.execute("DELETE FROM oversized_messages WHERE mailbox = %s AND uid = %s", [name, uid])


async def note_check(connection: Connection, name: str, problem: str | None) -> None:
    await connection.execute(
        "UPDATE mailboxes SET problem = %s, checked_at = now() WHERE name = %s", [problem, name]
    )


async def mailbox_problems(connection: Connection) -> list[str]:
    """What is wrong with the folders that have been followed in the last hour, as sentences."""
    cursor = await connection.execute(
        """SELECT name, problem, count(uid), max(bytes), max(received_at)
           FROM mailboxes LEFT JOIN oversized_messages ON mailbox = name
           WHERE checked_at > now() - interval '1 hour' GROUP BY name ORDER BY name"""
    )
    problems = []
    async for name, problem, skipped, largest, latest in cursor:
        if problem:
            problems.append(f"IMAP {name}: {problem}")
        if skipped:
            problems.append(
                f"IMAP {name}: {skipped} oversized message{'s' if skipped > 1 else ''} skipped, "
                f"the latest from {latest:%Y-%m-%d %H:%M} UTC. "
                f"Raise INBOUND_MAX_BODY_BYTES to {largest}, or move such mail out of the folder."
            )
    return problems
