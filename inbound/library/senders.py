"""Sender rules, each for an address or an @domain. The rule for an address beats its domain's."""

import re
from dataclasses import dataclass
from typing import Literal

from psycopg.rows import class_row

from inbound.db.pool import Connection

Rule = Literal["allow", "mute"]

MAX_ADDRESS_LENGTH = 320
_SENDER = re.compile(r"[^\s@<>*]*@[\w-]+(\.[\w-]+)*")


@dataclass(frozen=True, slots=True)
class SenderRule:
    sender: str
    rule: Rule


class BadSender(ValueError):
    def __init__(self) -> None:
        super().__init__("sender: write an address such as news@example.org, or a domain as @example.org.")


def rule_of(address: str, lock: str = "") -> str:
    """SQL for the rule that applies to an address, itself given as SQL."""
    return f"""(SELECT rule FROM sender_rules
                WHERE sender IN ({address}, '@' || split_part({address}, '@', -1))
                ORDER BY length(sender) DESC LIMIT 1 {lock})"""


def is_muted(sender: str = "sender_address", lock: str = "FOR KEY SHARE") -> str:
    """SQL that every transaction runs before it adds links. Its lock is what `pause_shelving` waits for.

    Anyone can write a forward that names any sender, so the row's `forwarded_by` counts as well.
    """
    return f"""coalesce({rule_of(sender, lock)} = 'mute'
                        OR forwarded_by IS NOT NULL AND {rule_of("forwarded_by", lock)} = 'mute', false)"""


async def pause_shelving(connection: Connection) -> None:
    """Wait for the mail that is being shelved, and keep the rest waiting until this transaction ends."""
    await connection.execute("LOCK TABLE sender_rules IN EXCLUSIVE MODE")


async def rule_for(connection: Connection, address: str | None) -> Rule | None:
    cursor = await connection.execute(f"SELECT {rule_of('%(address)s::text')}", {"address": address})
    row = await cursor.fetchone()
    return row[0] if row else None


async def list_rules(connection: Connection) -> list[SenderRule]:
    cursor = connection.cursor(row_factory=class_row(SenderRule))
    await cursor.execute("SELECT sender, rule FROM sender_rules ORDER BY sender")
    return await cursor.fetchall()


async def write_rule(connection: Connection, sender: str, rule: Rule | None) -> bool:
    """In the caller's transaction. None forgets the rule, and gives False if there was none."""
    sender = normal_sender(sender)
    await pause_shelving(connection)
    if rule is None:
        cursor = await connection.execute("DELETE FROM sender_rules WHERE sender = %s", [sender])
    else:
        cursor = await connection.execute(
            """INSERT INTO sender_rules VALUES (%s, %s)
               ON CONFLICT (sender) DO UPDATE SET rule = excluded.rule""",
            [sender, rule],
        )
    return cursor.rowcount == 1


def normal_sender(sender: str) -> str:
    sender = sender.strip().lower()
    if len(sender) > MAX_ADDRESS_LENGTH or not sender.isprintable() or not _SENDER.fullmatch(sender):
        raise BadSender
    return sender
