"""Sender rules, each for an address or an @domain. The rule for an address beats its domain's."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from psycopg.rows import class_row

from inbound.db.pool import Connection
from inbound.text.clean import without_tags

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


@dataclass(frozen=True, slots=True)
class Rules:
    rules: dict[str, Rule]
    allowed: set[str]  # muted or not

    def rule(self, address: str | None) -> Rule | None:
        return next((self.rules[sender] for sender in _senders_of(address) if sender in self.rules), None)

    def allows(self, address: str | None) -> bool:
        return not self.allowed.isdisjoint(_senders_of(address))


async def rules_for(connection: Connection, addresses: Iterable[str | None]) -> Rules:
    cursor = await connection.execute(
        "SELECT sender, rule, allowed FROM sender_rules WHERE sender = ANY(%s)",
        [list({sender for address in addresses for sender in _senders_of(address)})],
    )
    rows = await cursor.fetchall()
    return Rules(
        {sender: rule for sender, rule, _ in rows}, {sender for sender, _, allowed in rows if allowed}
    )


async def allowed_among(connection: Connection, addresses: Sequence[str | None]) -> set[str]:
    rules = await rules_for(connection, addresses)
    return {address for address in addresses if address and rules.allows(address)}


async def list_rules(connection: Connection) -> list[SenderRule]:
    cursor = connection.cursor(row_factory=class_row(SenderRule))
    await cursor.execute("SELECT sender, rule FROM sender_rules ORDER BY sender")
    return await cursor.fetchall()


async def write_rule(connection: Connection, sender: str, rule: Rule | None) -> bool:
    """None forgets the rule, and gives False if there was none. An Allow from before a Mute comes back."""
    if rule is None:
        cursor = await connection.execute(
            """MERGE INTO sender_rules USING (SELECT) once ON sender = %s
               WHEN MATCHED AND rule = 'mute' AND allowed THEN UPDATE SET rule = 'allow'
               WHEN MATCHED THEN DELETE""",
            [sender],
        )
    else:
        cursor = await connection.execute(
            """INSERT INTO sender_rules (sender, rule, allowed) VALUES (%s, %s, %s)
               ON CONFLICT (sender) DO UPDATE
               SET rule = excluded.rule, allowed = sender_rules.allowed OR excluded.allowed""",
            [sender, rule, rule == "allow"],
        )
    return cursor.rowcount == 1


def normal_sender(sender: str) -> str:
    sender = sender.strip().lower()
    if len(sender) > MAX_ADDRESS_LENGTH or not sender.isprintable() or not _SENDER.fullmatch(sender):
        raise BadSender
    return sender


def storable_address(address: str) -> str:
    """Tag characters leave a mark, or the address would turn into somebody else's."""
    return without_tags(address, "\ufffd").lower()[:MAX_ADDRESS_LENGTH]


def _senders_of(address: str | None) -> tuple[str, ...]:
    return (address, "@" + address.rpartition("@")[2]) if address else ()
