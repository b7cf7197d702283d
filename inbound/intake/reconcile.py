"""Making sure that every accepted row has a job that will run."""

from dataclasses import dataclass

import structlog

from inbound.db.pool import Connection, Pool
from inbound.intake.failures import record_failure
from inbound.intake.store import give_jobs, job_kind
from inbound.jobs.rescue import rescue_stalled_jobs
from inbound.jobs.tables import IS_UNFINISHED, JOBS_TABLE, refresh_outgrown_statistics
from inbound.settings import Settings

BATCH = 1000

log = structlog.get_logger()


@dataclass(frozen=True, slots=True)
class Reconciled:
    rescued: int
    enqueued: int


async def reconcile(pool: Pool, settings: Settings) -> Reconciled:
    async with pool.connection() as connection:
        await refresh_outgrown_statistics(connection)
        async with connection.transaction():
            rescued = await _rescue(connection, settings)
        enqueued = 0
        while batch := await _enqueue_jobless(connection):
            enqueued += batch
    if rescued or enqueued:
        log.warning("intake.reconciled", rescued=rescued, enqueued=enqueued)
    return Reconciled(rescued, enqueued)


async def _rescue(connection: Connection, settings: Settings) -> int:
    jobs = await rescue_stalled_jobs(connection)
    # These attempts count, or a mail that kills its worker would do so for ever.
    if suspects := [job.id for job in jobs if not job.lost_to_restart]:
        cursor = await connection.execute(
            """SELECT id FROM inbound_intake
               WHERE status = 'accepted' AND process_job_id = ANY(%s) ORDER BY id""",
            [suspects],
        )
        for (intake_id,) in await cursor.fetchall():
            await record_failure(connection, settings, intake_id, "The worker died during the attempt")
    return len(jobs)


async def _enqueue_jobless(connection: Connection) -> int:
    # No joins: statistics taken while the queue was empty would make one a nested loop over a backlog.
    # Of two reconcilers, the second finds that the row's job id has changed since it looked, and leaves it.
    async with connection.transaction():
        cursor = await connection.execute(
            f"""SELECT id, imported FROM inbound_intake
                WHERE status = 'accepted' AND coalesce(process_job_id, 0) = ANY(ARRAY(
                    SELECT coalesce(process_job_id, 0) FROM inbound_intake WHERE status = 'accepted'
                    EXCEPT SELECT id FROM {JOBS_TABLE} WHERE {IS_UNFINISHED} LIMIT {BATCH}))
                LIMIT {BATCH} FOR UPDATE SKIP LOCKED""",
            prepare=False,
        )
        await give_jobs(connection, {id: job_kind(imported) async for id, imported in cursor})
    return cursor.rowcount
