"""Browser sessions. The table holds each cookie signed with the API token, so a new token voids them all."""

import secrets
from datetime import timedelta

from inbound.db.pool import Connection
from inbound.web.access import sign

COOKIE = "inbound_session"
LIFETIME = timedelta(days=90)


async def begin(connection: Connection, api_token: str) -> str:
    """Returns the cookie's value."""
    cookie = secrets.token_urlsafe(32)
    await connection.execute("DELETE FROM sessions WHERE expires_at < now()")
    await connection.execute(
        "INSERT INTO sessions VALUES (%s, now() + %s)", [sign(api_token, "session", cookie), LIFETIME]
    )
    return cookie


async def is_live(connection: Connection, api_token: str, cookie: str) -> bool:
    cursor = await connection.execute(
        "SELECT 1 FROM sessions WHERE signature = %s AND expires_at > now()",
        [sign(api_token, "session", cookie)],
    )
    return await cursor.fetchone() is not None


async def end(connection: Connection, api_token: str, cookie: str) -> None:
    await connection.execute(
        "DELETE FROM sessions WHERE signature = %s", [sign(api_token, "session", cookie)]
    )
