"""Deleting what is no longer needed, in batches that hold no lock for long."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

import structlog

from inbound.db.pool import Connection, Pool
from inbound.jobs.tables import IS_UNFINISHED, JOBS_TABLE
from inbound.settings import Settings

BATCH = 1000
EVENT_RETENTION = timedelta(days=30)
# One that is still owed or was given up stays until it is delivered or dropped.
_SPENT_EVENT = "created_at < %(before)s AND NOT EXISTS (SELECT FROM deliveries WHERE event_id = events.id)"

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Swept:
    intakes: int
    jobs: int
    rate_windows: int
    events: int


async def sweep(pool: Pool, settings: Settings, now: datetime) -> Swept:
    swept = await delete_spent(pool, settings, now)
    log.info("retention.swept", **asdict(swept))
    return swept


async def delete_spent(pool: Pool, settings: Settings, now: datetime) -> Swept:
    async with pool.connection() as connection:
        return Swept(
            intakes=await _delete(
                connection,
                "inbound_intake",
                "status = 'processed' AND processed_at < %(before)s",
                now - timedelta(hours=settings.retention_hours),
            ),
            jobs=await _delete(connection, JOBS_TABLE, f"NOT {IS_UNFINISHED}", now),
            rate_windows=await _delete(connection, "rate_windows", "ends_at < %(before)s", now),
            events=await _delete(connection, "events", _SPENT_EVENT, now - EVENT_RETENTION),
        )


async def _delete(connection: Connection, table: str, condition: str, before: datetime) -> int:
    deleted = 0
    while True:
        cursor = await connection.execute(
            f"""DELETE FROM {table} WHERE ctid = ANY(ARRAY(
                    SELECT ctid FROM {table} WHERE {condition} LIMIT {BATCH} FOR UPDATE SKIP LOCKED))""",
            {"before": before},
        )
        deleted += cursor.rowcount
        if cursor.rowcount < BATCH:
            return deleted
