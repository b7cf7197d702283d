"""Sender rules, each for an address or an @domain. The rule for an address beats its domain's."""

from typing import Literal

from inbound.db.pool import Connection

Rule = Literal["allow", "mute"]


async def rule_for(connection: Connection, address: str | None) -> Rule | None:
    if not address:
        return None
    cursor = await connection.execute(
        "SELECT rule FROM sender_rules WHERE sender IN (%s, %s) ORDER BY length(sender) DESC LIMIT 1",
        [address, "@" + address.rpartition("@")[2]],
    )
    row = await cursor.fetchone()
    return row[0] if row else None
