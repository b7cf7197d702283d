import asyncio

import pytest

from inbound.errors import Refusal
from inbound.mail.model import LARGE_MAIL_BYTES, Envelope
from tests.support.mails import newsletter
from tests.support.processes import eventually

COMMITS = "SELECT count(DISTINCT accepted_at) FROM inbound_intake"


def accepting(pipeline, *senders):
    return [asyncio.create_task(pipeline.accept(newsletter(sender), Envelope(sender))) for sender in senders]


async def test_concurrent_mails_share_a_commit_and_each_has_its_own_row_and_job(pipeline):
    ids = await asyncio.gather(*accepting(pipeline, "a", "b", "a", "c"))

    assert ids[2] is None
    assert await pipeline.value(COMMITS) == 1
    assert await pipeline.rows(
        """SELECT intake.id, args['intake_id'], envelope_sender FROM procrastinate_jobs job
           LEFT JOIN inbound_intake intake ON process_job_id = job.id ORDER BY 1"""
    ) == [(ids[0], ids[0], "a"), (ids[1], ids[1], "b"), (ids[3], ids[3], "c")]


async def test_a_large_mail_has_a_commit_of_its_own(pipeline):
    await asyncio.gather(
        pipeline.accept(newsletter(extra_html=" " * LARGE_MAIL_BYTES)), *accepting(pipeline, "a")
    )

    assert await pipeline.value(COMMITS) == 2


async def test_a_mail_that_the_database_refuses_fails_alone(pipeline):
    await pipeline.rows("ALTER TABLE inbound_intake ADD CHECK (envelope_sender <> 'bad')")

    before, bad, after = accepting(pipeline, "before", "bad", "after")

    with pytest.raises(Refusal):
        await bad
    assert await before
    assert await after
    assert await pipeline.count("inbound_intake") == await pipeline.count("procrastinate_jobs") == 2


async def test_a_mail_that_blocks_holds_no_other_and_is_not_acknowledged(pipeline, monkeypatch):
    monkeypatch.setattr("inbound.db.sharing.PATIENCE_SECONDS", 0.1)
    await pipeline.rows(
        """CREATE FUNCTION block() RETURNS trigger LANGUAGE plpgsql AS
           $$ BEGIN PERFORM pg_advisory_xact_lock(7); RETURN NEW; END $$;
           CREATE TRIGGER block BEFORE INSERT ON inbound_intake
           FOR EACH ROW WHEN (NEW.envelope_sender = 'slow') EXECUTE FUNCTION block()"""
    )
    async with pipeline.pool.connection() as blocker, blocker.transaction():
        await blocker.execute("SELECT pg_advisory_xact_lock(7)")
        beside, slow = accepting(pipeline, "beside", "slow")
        await asyncio.sleep(0.01)

        assert all(await asyncio.gather(beside, *accepting(pipeline, "behind")))
        assert not slow.done()
    assert await slow


async def test_a_client_that_hangs_up_does_not_cancel_the_others(pipeline):
    async with pipeline.pool.connection() as blocker, blocker.transaction():
        await blocker.execute("LOCK originals")
        leaving, staying = accepting(pipeline, "leaving", "staying")
        await eventually(lambda: pipeline.count("pg_locks WHERE NOT granted"))
        leaving.cancel()

    assert await staying
