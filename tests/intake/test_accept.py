import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from inbound.errors import Reason, Refusal
from inbound.intake.fingerprint import fingerprint
from inbound.intake.store import NewIntake, add
from inbound.mail.model import Envelope
from inbound.retention.sweep import sweep
from tests.support.mails import newsletter
from tests.support.processes import eventually


async def test_the_row_is_stamped_with_a_job_that_carries_only_its_id(pipeline):
    intake_id = await pipeline.accept(newsletter())

    assert await pipeline.rows(
        """SELECT intake.status, queue_name, job.status::text, args
           FROM inbound_intake intake JOIN procrastinate_jobs job ON job.id = process_job_id"""
    ) == [("accepted", "inbound", "todo", {"intake_id": intake_id})]


@pytest.mark.parametrize("table", ["originals", "procrastinate_jobs", "inbound_intake"])
async def test_a_failure_after_any_write_leaves_nothing(pipeline, table):
    async with pipeline.failing_after(f"INSERT ON {table}"):
        with pytest.raises(Refusal) as refused:
            await pipeline.accept(newsletter())

    assert refused.value.reason is Reason.UNAVAILABLE
    assert [await pipeline.count(name) for name in ("originals", "procrastinate_jobs", "inbound_intake")] == [
        0
    ] * 3
    assert await pipeline.accept(newsletter())


async def test_a_duplicate_is_caught_queued_processed_and_pruned(pipeline):
    intake_id = await pipeline.accept(newsletter())
    assert await pipeline.accept(newsletter()) is None

    await pipeline.attempt(intake_id)
    assert await pipeline.accept(newsletter()) is None

    await sweep(pipeline.pool, pipeline.settings, datetime.now(UTC) + timedelta(days=4))
    assert await pipeline.count("inbound_intake") == 0
    assert await pipeline.accept(newsletter()) is None
    assert await pipeline.count("procrastinate_jobs WHERE queue_name = 'inbound'") == 1


async def test_racing_copies_make_one_row_and_one_job(pipeline):
    for issue in range(10):
        answers = await asyncio.gather(*(pipeline.accept(newsletter(f"Issue {issue}")) for _ in range(8)))
        assert answers.count(None) == 7

    assert await pipeline.count("inbound_intake") == await pipeline.count("procrastinate_jobs") == 10


async def test_a_copy_that_another_process_commits_first_is_a_duplicate_and_fails_no_other(pipeline):
    async with pipeline.pool.connection() as rival, rival.transaction():
        await add(rival, [NewIntake(fingerprint(newsletter()), newsletter(), Envelope(), imported=False)])
        accepting = asyncio.gather(pipeline.accept(newsletter()), pipeline.accept(newsletter("Other")))
        await eventually(lambda: pipeline.count("pg_locks WHERE NOT granted"))

    assert [bool(intake_id) for intake_id in await accepting] == [False, True]
    assert await pipeline.count("inbound_intake") == await pipeline.count("procrastinate_jobs") == 2


async def test_an_envelope_that_postgresql_would_refuse_does_not_cost_the_mail(pipeline):
    await pipeline.accept(newsletter(), Envelope(sender="a\0b\udcff@example.com", helo="x" * 9000))

    assert await pipeline.row("SELECT envelope_sender, length(helo) FROM inbound_intake") == (
        "ab@example.com",
        320,
    )


async def test_cut_connections_cost_no_mail(pipeline):
    await asyncio.gather(*(pipeline.rows("SELECT pg_sleep(0.05)") for _ in range(6)))
    await pipeline.rows(
        """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
           WHERE datname = current_database() AND pid <> pg_backend_pid()"""
    )

    assert await pipeline.accept(newsletter())
