"""Whether the screening model is failing, for status."""

from dataclasses import dataclass
from datetime import datetime

from psycopg.rows import class_row

from inbound.db.pool import Connection


@dataclass(frozen=True, slots=True)
class ScreeningFailure:
    mails: int  # that the model has not screened since its last verdict
    cause: str  # of the latest failure
    last_at: datetime


async def note_failure(connection: Connection, cause: str) -> None:
    await connection.execute(
        """INSERT INTO screening_failure (cause) VALUES (%s) ON CONFLICT (only_row)
           DO UPDATE SET mails = screening_failure.mails + 1, cause = excluded.cause, last_at = now()""",
        [cause],
    )


async def clear_failure(connection: Connection) -> None:
    await connection.execute("DELETE FROM screening_failure")


async def screening_failure(connection: Connection) -> ScreeningFailure | None:
    cursor = connection.cursor(row_factory=class_row(ScreeningFailure))
    return await (await cursor.execute("SELECT mails, cause, last_at FROM screening_failure")).fetchone()
