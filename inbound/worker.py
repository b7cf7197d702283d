"""The Procrastinate app: binds job kinds to functions and schedules.

Run it with `procrastinate --app=inbound.worker.app worker`.
"""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Literal

import procrastinate

from inbound.memory import without_rich

with without_rich():
    import structlog  # noqa: F401

from inbound.intake.reconcile import reconcile
from inbound.jobs import kinds
from inbound.jobs.connector import Connector
from inbound.jobs.later import run_in_chunks, run_while_wanted
from inbound.jobs.rescue import HEARTBEAT_SECONDS, SILENT_WORKER_SECONDS
from inbound.jobs.retry import RetryWhenAsked, TryAgain
from inbound.library.triage.expiry import archive_expired, forget_old_records
from inbound.library.triage.meaning_model import fetch_model
from inbound.library.triage.preparing import prepare_links
from inbound.library.triage.rescoring import rescore
from inbound.process.index import index_texts
from inbound.process.job import attempt
from inbound.process.runtime import Runtime
from inbound.retention.sweep import sweep

Job = Callable[..., Awaitable[None]]
Chunk = Callable[[], Awaitable[bool]]

runtime = Runtime()
app = procrastinate.App(
    connector=Connector(runtime.running),
    worker_defaults={
        "concurrency": 4,
        "delete_jobs": "successful",
        "fetch_job_polling_interval": 1,  # a wake-up can be missed, and a retry sends none
        "update_heartbeat_interval": HEARTBEAT_SECONDS,
        "stalled_worker_timeout": SILENT_WORKER_SECONDS,
    },
)


def _runs(
    kind: kinds.JobKind,
    cron: str | None = None,
    retry: procrastinate.BaseRetryStrategy | Literal[False] = False,
) -> Callable[[Job], Job]:
    def register(job: Job) -> Job:
        task = app.task(name=kind.task, queue=kind.queue, priority=kind.priority, retry=retry)(job)
        if cron:
            app.periodic(cron=cron)(task)
        return job

    return register


def _runs_later(kind: kinds.JobKind) -> Callable[[Chunk], Chunk]:
    """It also runs every minute, ahead of any backlog. That resumes it after an error or upgrade."""

    def register(do_chunk: Chunk) -> Chunk:
        @app.periodic(cron="* * * * *", priority=kinds.UPKEEP)
        @app.task(name=kind.task, queue=kind.queue, priority=kind.priority, lock=kind.task)
        async def job(timestamp: int = 0) -> None:
            await run_in_chunks(runtime.upkeep_pool, kind, do_chunk)

        return do_chunk

    return register


@_runs(kinds.PROCESS, retry=RetryWhenAsked())
async def process(intake_id: int) -> None:
    wait = await attempt(runtime.mail_pool, runtime.settings, runtime.batcher, intake_id)
    if wait is not None:
        raise TryAgain(wait)


@_runs(kinds.RECONCILE, cron="* * * * * */15")
async def reconcile_periodically(timestamp: int) -> None:
    await reconcile(runtime.upkeep_pool, runtime.settings)


# Whatever changes the order enqueues it, and it does not stand back for mail. The schedule is for ageing.
@app.periodic(cron="*/15 * * * *")
@app.task(name=kinds.RESCORE.task, queue=kinds.RESCORE.queue, lock=kinds.RESCORE.task)
async def rescore_links(timestamp: int | None = None) -> None:
    pool, model = runtime.upkeep_pool, runtime.settings.meaning_model
    await run_while_wanted(pool, kinds.RESCORE, lambda: rescore(pool, model, datetime.now(UTC)))


@_runs_later(kinds.FEATURES)
async def prepare_for_ranking() -> bool:
    return await prepare_links(runtime.upkeep_pool, runtime.settings.meaning_model)


@app.task(name=kinds.FETCH_MODEL.task, queue=kinds.FETCH_MODEL.queue, lock=kinds.FETCH_MODEL.task)
async def fetch_meaning_model() -> None:
    await fetch_model(runtime.upkeep_pool, runtime.settings.meaning_model)


@_runs_later(kinds.EXPIRE)
async def expire_links() -> bool:
    return await archive_expired(runtime.upkeep_pool, runtime.settings.waiting_days, datetime.now(UTC))


@_runs(kinds.FORGET, cron="47 * * * *")
async def forget_periodically(timestamp: int) -> None:
    await forget_old_records(runtime.upkeep_pool, datetime.now(UTC))


@_runs_later(kinds.INDEX_TEXTS)
async def index_stored_texts() -> bool:
    return await index_texts(runtime.upkeep_pool, runtime.settings, runtime.sandbox)


# Hourly, since a tick that is missed by ten minutes is skipped.
@_runs(kinds.PRUNE, cron="17 * * * *")
async def prune_periodically(timestamp: int) -> None:
    await sweep(runtime.upkeep_pool, runtime.settings, datetime.now(UTC))
