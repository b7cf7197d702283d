"""The Procrastinate app: binds job kinds to functions and schedules.

Run it with `procrastinate --app=inbound.worker.app worker`.
"""

import contextlib
from collections.abc import Awaitable, Callable, Iterable
from datetime import UTC, datetime
from functools import partial
from typing import Literal

import procrastinate
from procrastinate.connector import Notify
from psycopg_pool import AsyncConnectionPool

from inbound.db.database import open_database
from inbound.db.outages import BriefOutages
from inbound.db.pool import Connection, Pool, open_pool, plan_once
from inbound.errors import SetupError
from inbound.intake.reconcile import reconcile
from inbound.jobs import kinds
from inbound.jobs.later import run_in_chunks
from inbound.jobs.rescue import HEARTBEAT_SECONDS, SILENT_WORKER_SECONDS
from inbound.jobs.retry import RetryWhenAsked, TryAgain
from inbound.jobs.sandbox import Sandbox
from inbound.jobs.wake_ups import relay_wake_ups
from inbound.library.triage.expiry import archive_expired, forget_old_records
from inbound.library.triage.preparing import prepare_links
from inbound.library.triage.rescoring import rescore
from inbound.logs import configure_logging
from inbound.process.analyse import Analyser
from inbound.process.index import index_texts
from inbound.process.job import attempt
from inbound.process.reading import read
from inbound.retention.sweep import sweep
from inbound.settings import Settings, load_settings

Job = Callable[..., Awaitable[None]]
Chunk = Callable[[], Awaitable[bool]]

# Read at start-up, so that the first real mail does not wait for the parsers to load.
WARM_UP_MAIL = b"Content-Type: text/html\n\n<a href=https://example.org/story>A story</a>"


class Runtime(procrastinate.PsycopgConnector):
    """What jobs share. It is the connector because that is all the stock worker opens and closes."""

    settings: Settings
    analyser: Analyser
    sandbox: Sandbox
    mail_pool: Pool
    upkeep_pool: Pool

    def __init__(self) -> None:
        super().__init__()
        self._resources = contextlib.AsyncExitStack()

    async def open_async(self, pool: AsyncConnectionPool | None = None) -> None:
        configure_logging(BriefOutages())
        try:
            await self._open()
        except SetupError as error:
            # Procrastinate would print its causes too, and those may quote a secret.
            raise SystemExit(f"Error: {error}") from None

    async def _open(self) -> None:
        settings = self.settings = load_settings()
        async with contextlib.AsyncExitStack() as resources:
            # Together these have as many connections as any other process's one pool.
            pool = self.upkeep_pool = await resources.enter_async_context(open_database(settings, size=3))
            conninfo = str(pool.conninfo)
            self.mail_pool = await resources.enter_async_context(open_pool(conninfo, 3, plan_once))
            queue_pool = await resources.enter_async_context(open_pool(conninfo, 2, _for_the_queue))
            sandbox = self.sandbox = await resources.enter_async_context(contextlib.aclosing(Sandbox()))
            await sandbox.run(read, WARM_UP_MAIL, settings.html_parser)
            self.analyser = Analyser(self.mail_pool, settings, sandbox)
            if settings.webhook_urls and settings.webhook_secret:
                from inbound.events.courier import delivering  # spares everyone else the import of httpx

                couriers = delivering(pool, settings.webhook_urls, settings.webhook_secret)
                await resources.enter_async_context(couriers)
            await super().open_async(queue_pool)
            self._resources = resources.pop_all()

    async def listen_notify(self, on_notification: Notify, channels: Iterable[str]) -> None:
        await relay_wake_ups(partial(super().listen_notify, channels=channels), on_notification)

    async def close_async(self) -> None:
        await self._resources.aclose()
        self._async_pool = None


async def _for_the_queue(connection: Connection) -> None:
    await plan_once(connection)
    # Planned while the queue was empty, a fetch would sort a whole backlog instead of walking its index.
    await connection.execute("SET enable_sort = off")
    # Taking and finishing a job need not wait for the disk: if a crash forgets either, the job runs
    # again and finds its intake processed. Enqueueing and storing mail never use these connections.
    await connection.execute("SET synchronous_commit = off")


runtime = Runtime()
app = procrastinate.App(
    connector=runtime,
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
    """It also runs every minute, which takes up the work after an error or an upgrade."""

    def register(do_chunk: Chunk) -> Chunk:
        @app.periodic(cron="* * * * *")
        @app.task(name=kind.task, queue=kind.queue, priority=kind.priority, lock=kind.task)
        async def job(timestamp: int = 0) -> None:
            await run_in_chunks(runtime.upkeep_pool, kind, do_chunk)

        return do_chunk

    return register


@_runs(kinds.PROCESS, retry=RetryWhenAsked())
async def process(intake_id: int) -> None:
    wait = await attempt(runtime.mail_pool, runtime.settings, runtime.analyser, intake_id)
    if wait is not None:
        raise TryAgain(wait)


@_runs(kinds.RECONCILE, cron="* * * * * */15")
async def reconcile_periodically(timestamp: int) -> None:
    await reconcile(runtime.upkeep_pool, runtime.settings)


# Whatever changes the order enqueues it, and it does not stand back for mail. The schedule is for ageing.
@app.periodic(cron="*/15 * * * *")
@app.task(name=kinds.RESCORE.task, queue=kinds.RESCORE.queue, lock=kinds.RESCORE.task)
async def rescore_links(timestamp: int | None = None) -> None:
    await rescore(runtime.upkeep_pool, runtime.settings.meaning_model, datetime.now(UTC))


@_runs_later(kinds.FEATURES)
async def prepare_for_ranking() -> bool:
    return await prepare_links(runtime.upkeep_pool, runtime.settings.meaning_model)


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
