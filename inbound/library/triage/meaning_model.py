"""Whether the sentence model works, and so whether to try it."""

from datetime import timedelta

from inbound.db.pool import Connection

RETRY_AFTER = timedelta(minutes=15)


async def model_to_try(connection: Connection, setting: str) -> str | None:
    """None if it is off, or has just failed."""
    cursor = await connection.execute(
        "SELECT FROM meaning_models WHERE name = %s AND error IS NOT NULL AND tried_at > now() - %s",
        [setting, RETRY_AFTER],
    )
    return None if setting == "off" or cursor.rowcount else setting


async def record_attempt(connection: Connection, name: str, error: str | None) -> None:
    await connection.execute(
        """INSERT INTO meaning_models (name, tried_at, error) VALUES (%s, now(), %s)
           ON CONFLICT (name) DO UPDATE SET tried_at = now(), error = excluded.error""",
        [name, error],
    )


async def why_no_meaning(connection: Connection, setting: str) -> str | None:
    """For status. None if the model works, or nothing has needed it yet."""
    if setting == "off":
        return "The meaning model is off"
    cursor = await connection.execute("SELECT error FROM meaning_models WHERE name = %s", [setting])
    if attempt := await cursor.fetchone():
        return attempt[0] and f"The meaning model could not be loaded ({attempt[0]})"
    await cursor.execute("SELECT FROM link_features LIMIT 1")
    return "The meaning model has not been fetched yet" if cursor.rowcount else None
