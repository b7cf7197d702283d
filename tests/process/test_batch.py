import asyncio

import pytest

from inbound.mail.model import LARGE_MAIL_BYTES
from inbound.process.batch import IMPORT_BATCH_SIZE
from tests.support.mails import newsletter
from tests.support.processes import eventually

MAIL_JOBS = "procrastinate_jobs WHERE queue_name = 'inbound'"
STORED = "SELECT coalesce(array_agg(subject ORDER BY subject), '{}') FROM newsletters"
SLEEPING = "wait_event = 'PgSleep' AND datname = current_database()"
FETCH = "SELECT (procrastinate_fetch_job_v2('{inbound}', NULL)).args['intake_id']"


async def accept(pipeline, *subjects):
    for subject in subjects:
        await pipeline.accept(newsletter(subject))


async def work(pipeline, batch_size=32):
    """Run the next job as a worker would. It is left in the table, as running."""
    return await pipeline.attempt(await pipeline.value(FETCH), batch_size)


@pytest.fixture
def slow_mail(pipeline, monkeypatch):
    """Reading a mail that says "Slow" lasts until this event is set."""
    monkeypatch.setattr("inbound.process.batch.PATIENCE_SECONDS", 0.1)
    go_on, run_at_once = asyncio.Event(), pipeline.sandbox.run

    async def run(function, raw, *args):
        if b"Slow" in raw:
            await go_on.wait()
        return await run_at_once(function, raw, *args)

    pipeline.sandbox.run = run
    return go_on


async def test_a_job_stores_waiting_mail_in_one_commit_and_deletes_its_jobs(pipeline):
    await accept(pipeline, *"ABCD")

    assert await work(pipeline, batch_size=3) is None

    assert await pipeline.value(STORED) == [*"ABC"]
    assert await pipeline.value("SELECT count(DISTINCT processed_at) FROM inbound_intake") == 1
    assert await pipeline.rows(f"SELECT args['intake_id'] FROM {MAIL_JOBS} ORDER BY id") == [(1,), (4,)]


async def test_large_mail_imports_and_retries_are_not_taken_along_with_live_mail(pipeline):
    await accept(pipeline, "Own", "Retry")
    await pipeline.rows("UPDATE procrastinate_jobs SET attempts = 1 WHERE args['intake_id'] = '2'")
    await pipeline.accept(newsletter("Large", extra_html=" " * LARGE_MAIL_BYTES))
    await pipeline.accept(newsletter("Import"), imported=True)

    await work(pipeline)

    assert await pipeline.value(STORED) == ["Own"]


@pytest.mark.parametrize("subjects", [("Bad", "A", "B"), ("A", "Bad", "B")])
@pytest.mark.parametrize(
    "spoil",
    [
        "ALTER TABLE newsletters ADD CHECK (subject <> 'Bad')",
        "UPDATE originals SET compressed = '' FROM inbound_intake intake "
        "WHERE intake.fingerprint = originals.fingerprint AND id = {}",
    ],
    ids=["unstorable", "unreadable"],
)
async def test_a_bad_mail_fails_alone_and_is_charged_once(pipeline, subjects, spoil):
    await accept(pipeline, *subjects)
    await pipeline.rows(spoil.format(subjects.index("Bad") + 1))

    wait = await work(pipeline)
    assert await pipeline.value(STORED) == ["A", "B"]

    assert (wait or await work(pipeline)) == 30
    assert await pipeline.rows("SELECT failed_attempts FROM inbound_intake ORDER BY id") == [
        (int(subject == "Bad"),) for subject in subjects
    ]


async def test_a_slow_mail_is_given_back_to_its_own_job(pipeline, slow_mail):
    await accept(pipeline, "A", "Slow", "B")

    await work(pipeline)
    assert await pipeline.value(STORED) == ["A", "B"]

    slow_mail.set()
    await work(pipeline)
    assert await pipeline.value(STORED) == ["A", "B", "Slow"]
    assert await pipeline.value("SELECT sum(failed_attempts) FROM inbound_intake") == 0


async def test_a_job_whose_own_mail_is_slow_goes_on_with_mail_that_comes_later(pipeline, slow_mail):
    await accept(pipeline, "Slow", "A")
    job = asyncio.create_task(work(pipeline))
    await eventually(lambda: pipeline.count("newsletters"))
    await accept(pipeline, "B")
    await eventually(lambda: pipeline.count("newsletters WHERE subject = 'B'"))

    slow_mail.set()
    assert await job is None
    assert await pipeline.value(STORED) == ["A", "B", "Slow"]


async def test_a_slow_job_holds_up_no_other_job_of_its_worker_and_keeps_what_that_leased(pipeline, slow_mail):
    pipeline.batcher = pipeline.new_batcher(32)
    await accept(pipeline, "Slow 1", "A", "Slow 2")
    slow_id, quick_id = await pipeline.value(FETCH), await pipeline.value(FETCH)
    slow = asyncio.create_task(pipeline.attempt(slow_id))

    assert await pipeline.attempt(quick_id) is None
    assert await pipeline.value(STORED) == ["A"]

    slow_mail.set()
    assert await slow is None
    assert await pipeline.value(STORED) == ["A", "Slow 1", "Slow 2"]


async def test_leased_mail_is_given_back_at_the_time_limit_while_jobs_go_on(pipeline, slow_mail, monkeypatch):
    monkeypatch.setattr("inbound.process.batch.TIME_LIMIT_SECONDS", 0.1)
    await accept(pipeline, "Slow 1", "Slow 2")
    job = asyncio.create_task(work(pipeline))
    await eventually(lambda: pipeline.count(f"{MAIL_JOBS} AND scheduled_at <= now()"))

    slow_mail.set()
    assert await job is None
    assert await pipeline.value(STORED) == ["Slow 1"]


@pytest.mark.parametrize("subjects", [("Bad", "A", "B"), ("A", "Bad", "B")])
async def test_a_mail_whose_storing_hangs_is_stopped_and_the_others_stored(pipeline, subjects, monkeypatch):
    monkeypatch.setattr("inbound.process.commit.STATEMENT_SECONDS", 0.5)
    await pipeline.rows("ALTER TABLE newsletters ADD CHECK (subject <> 'Bad' OR pg_sleep(600) IS NULL)")
    await accept(pipeline, *subjects)

    await work(pipeline)

    assert await pipeline.value(STORED) == ["A", "B"]


async def test_a_mail_that_is_slow_to_store_gets_more_time_with_each_attempt(pipeline, monkeypatch):
    monkeypatch.setattr("inbound.process.commit.STATEMENT_SECONDS", 0.1)
    await pipeline.rows("ALTER TABLE newsletters ADD CHECK (pg_sleep(0.15) IS NOT NULL)")
    intake_id = await pipeline.accept(newsletter("Slow"))

    assert await pipeline.attempt(intake_id) == 30
    assert "statement timeout" in await pipeline.value("SELECT error FROM inbound_intake")
    while await pipeline.attempt(intake_id):
        pass

    assert await pipeline.value(STORED) == ["Slow"]


async def test_leased_mail_whose_storing_hangs_is_not_passed_to_the_next_job(pipeline):
    await pipeline.rows("ALTER TABLE newsletters ADD CHECK (subject <> 'Bad' OR pg_sleep(60) IS NULL)")
    pipeline.batcher = pipeline.new_batcher(32)
    await accept(pipeline, "A", "Bad")
    stopped = asyncio.create_task(pipeline.attempt(await pipeline.value(FETCH)))
    await eventually(lambda: pipeline.count(f"pg_stat_activity WHERE {SLEEPING}"))
    await accept(pipeline, "B")
    following = asyncio.create_task(pipeline.attempt(await pipeline.value(FETCH)))
    await eventually(lambda: len(pipeline.batcher._in_hand) == 3)

    stopped.cancel()

    assert await asyncio.wait_for(following, 30) is None
    assert await pipeline.value(STORED) == ["B"]


async def test_the_jobs_of_a_batch_that_died_come_due_at_no_charge(pipeline, slow_mail):
    await accept(pipeline, "Slow 1", "Slow 2")
    job = asyncio.create_task(work(pipeline))
    await eventually(lambda: pipeline.count(f"{MAIL_JOBS} AND scheduled_at > now()"))
    job.cancel()
    await asyncio.wait([job])
    assert await pipeline.value(FETCH) is None

    await pipeline.rows("UPDATE procrastinate_jobs SET scheduled_at = scheduled_at - interval '10 s'")
    slow_mail.set()
    await work(pipeline)

    assert await pipeline.value(STORED) == ["Slow 2"]
    assert await pipeline.value("SELECT sum(failed_attempts) FROM inbound_intake") == 0


async def test_a_mail_whose_lease_ran_out_is_stored_once(pipeline, slow_mail, monkeypatch):
    monkeypatch.setattr("inbound.jobs.leases.LEASE_SECONDS", 0)
    await accept(pipeline, "Slow 1", "Slow 2")
    batch = asyncio.create_task(work(pipeline))
    await eventually(lambda: pipeline.count(f"{MAIL_JOBS} AND scheduled_at IS NOT NULL"))
    rival = asyncio.create_task(pipeline.attempt(await eventually(lambda: pipeline.value(FETCH))))

    slow_mail.set()

    assert [await batch, await rival] == [None, None]
    assert await pipeline.value(STORED) == ["Slow 1", "Slow 2"]
    assert await pipeline.count(f"{MAIL_JOBS} AND status = 'doing'") == 2  # each for its worker to finish


async def test_an_import_goes_in_small_batches_so_that_new_mail_soon_has_its_turn(pipeline):
    for number in range(IMPORT_BATCH_SIZE + 4):
        await pipeline.accept(newsletter(f"Issue {number}"), imported=True)

    await work(pipeline)

    assert await pipeline.count("newsletters") == IMPORT_BATCH_SIZE
