"""What is stored about a followed IMAP folder: its position, its last check and who follows it."""

from collections.abc import Sequence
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
    selection: str


@dataclass(frozen=True, slots=True)
class Listed:
    uid: int
    bytes: int
    received_at: datetime


async def claim(connection: Connection, names: Sequence[str]) -> bool:
    """Become the one follower of these folders, for as long as this connection lasts."""
    cursor = await connection.execute(
        "SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", ["\n".join(sorted(names))]
    )
    if await cursor.fetchone() != (True,):
        return False
    # By default the server would notice only after two hours that this machine has vanished.
    await connection.execute(
        "SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
    )
    await connection.execute(
        "INSERT INTO mailboxes (name) SELECT unnest(%s::text[]) ON CONFLICT DO NOTHING", [list(names)]
    )
    return True


async def report_only(connection: Connection, names: Sequence[str]) -> None:
    """A corrected setting gives a new name. A folder that another process follows soon reports again."""
    await connection.execute("UPDATE mailboxes SET checked_at = NULL WHERE name <> ALL(%s)", [list(names)])


async def position_of(connection: Connection, name: str) -> Position:
    cursor = connection.cursor(row_factory=class_row(Position))
    await cursor.execute(
        """SELECT uid_validity, newest_uid, backlog_uid, renumbered, followed_since, selection
           FROM mailboxes WHERE name = %s""",
        [name],
    )
    (position,) = await cursor.fetchall()
    return position


async def start_over(connection: Connection, name: str, uid_validity: int, highest_uid: int) -> None:
    """Make all that the folder holds its backlog: it is new to us, or its UIDs have lost their meaning."""
    await connection.execute(
        """WITH forgotten AS (DELETE FROM skipped_messages WHERE mailbox = %(name)s)
           UPDATE mailboxes SET uid_validity = %(validity)s, newest_uid = %(uid)s, backlog_uid = %(uid)s,
                                renumbered = uid_validity IS NOT NULL, backlog_total = 0
           WHERE name = %(name)s""",
        {"name": name, "validity": uid_validity, "uid": highest_uid},
    )


async def read_again_for(connection: Connection, name: str, selection: str) -> None:
    """What was passed over may be wanted now."""
    await connection.execute(
        "UPDATE mailboxes SET selection = %s, backlog_uid = newest_uid, backlog_total = 0 WHERE name = %s",
        [selection, name],
    )


async def note_backlog(connection: Connection, name: str, left: int) -> None:
    await connection.execute(
        """UPDATE mailboxes SET backlog_left = %(left)s, backlog_total = greatest(backlog_total, %(left)s),
                                backlog_uid = CASE WHEN %(left)s = 0 THEN 0 ELSE backlog_uid END,
                                checked_at = now()
           WHERE name = %(name)s""",
        {"name": name, "left": left},
    )


async def note_pause(connection: Connection, name: str, until: datetime) -> None:
    await connection.execute("UPDATE mailboxes SET paused_until = %s WHERE name = %s", [until, name])


async def move_past(connection: Connection, name: str, uid: int) -> None:
    await connection.execute(
        """UPDATE mailboxes
           SET newest_uid = greatest(newest_uid, %(uid)s), backlog_uid = least(backlog_uid, %(uid)s - 1),
               backlog_left = backlog_left - (%(uid)s <= backlog_uid)::int
           WHERE name = %(name)s""",
        {"name": name, "uid": uid},
    )


async def note_check(connection: Connection, names: Sequence[str], problem: str | None) -> None:
    await connection.execute(
        """INSERT INTO mailboxes (name, problem, checked_at) SELECT unnest(%s::text[]), %s, now()
           ON CONFLICT (name) DO UPDATE SET problem = excluded.problem, checked_at = now()""",
        [list(names), problem],
    )


async def was_deleted(connection: Connection, fingerprint: bytes) -> bool:
    cursor = await connection.execute("SELECT 1 FROM deleted_mail WHERE fingerprint = %s", [fingerprint])
    return await cursor.fetchone() is not None
