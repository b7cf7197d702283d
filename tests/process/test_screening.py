import asyncio

import pytest

from inbound.jobs.retry import OUTAGE_RETRY_SECONDS
from inbound.process.analyse import MAX_MODEL_REQUESTS
from inbound.process.screening_failures import screening_failure
from tests.support.mails import newsletter
from tests.support.processes import eventually
from tests.support.screening import completion, model_server

FLAGGED = completion('{"verdict": "flagged"}')


async def failure(pipeline):
    async with pipeline.pool.connection() as connection:
        return await screening_failure(connection)


async def test_a_failing_model_is_skipped_and_reported_until_it_answers_again(pipeline, monkeypatch):
    async with model_server(lambda mail: None if "Hang" in mail else FLAGGED) as (url, _):
        pipeline.configure(screening_url=url, screening_model="small")
        with monkeypatch.context() as patch:
            patch.setattr("inbound.process.analyse.MODEL_SECONDS", 0.1)
            await pipeline.deliver(newsletter("Hang 1"))
            await pipeline.deliver(newsletter("Hang 2"))
        failing = await failure(pipeline)
        await pipeline.deliver(newsletter("Answer"))

    assert (failing.mails, failing.cause[:9]) == (2, "no answer")
    assert await failure(pipeline) is None
    assert await pipeline.rows("SELECT verdict, reasons::text ~ 'skipped' FROM newsletters ORDER BY id") == [
        ("accepted", True),
        ("accepted", True),
        ("flagged", False),
    ]


async def test_a_slow_model_leaves_a_job_free_and_gets_no_request_that_is_given_up(pipeline, monkeypatch):
    monkeypatch.setattr("inbound.process.analyse.MODEL_TURN_SECONDS", 0.1)
    async with model_server(lambda mail: None if "Hang" in mail else FLAGGED) as (url, requests):
        pipeline.configure(screening_url=url, screening_model="small")
        pipeline.batcher = pipeline.new_batcher(32)
        monkeypatch.setattr("inbound.process.batch.PATIENCE_SECONDS", 0.1)
        hanging = [await pipeline.accept(newsletter(f"Hang {n}")) for n in range(MAX_MODEL_REQUESTS)]
        jobs = [asyncio.create_task(pipeline.attempt(intake_id)) for intake_id in hanging]

        async def all_are_asked():
            return len(requests) == len(jobs)

        await eventually(all_are_asked)
        quick = await pipeline.accept(newsletter("Quick"))
        assert await pipeline.attempt(quick) == OUTAGE_RETRY_SECONDS
        assert await all_are_asked()

        jobs[0].cancel()
        await asyncio.wait(jobs[:1])
        assert await pipeline.attempt(quick) is None
        for job in jobs:
            job.cancel()
        await asyncio.wait(jobs)

    assert await pipeline.rows("SELECT subject, verdict FROM newsletters") == [("Quick", "flagged")]
    assert await pipeline.value("SELECT sum(failed_attempts) FROM inbound_intake") == 0


async def test_imports_are_not_sent_and_live_mail_is_sent_one_for_each_job(pipeline):
    async with model_server(lambda _: FLAGGED) as (url, requests):
        pipeline.configure(screening_url=url, screening_model="small")
        first = await pipeline.accept(newsletter("First"))
        await pipeline.accept(newsletter("Second"))
        await pipeline.accept(newsletter("Archived"), imported=True)
        await pipeline.attempt(first, batch_size=32)

    assert len(requests) == 1
    assert await pipeline.rows("SELECT subject, verdict FROM newsletters ORDER BY 1") == [
        ("Archived", "accepted"),
        ("First", "flagged"),
    ]


@pytest.mark.parametrize("word", ["plain ", "种子和土壤", "🌱"])
async def test_the_model_gets_what_fits_a_small_context_in_any_script(pipeline, word):
    async with model_server(lambda _: FLAGGED) as (url, requests):
        pipeline.configure(screening_url=url, screening_model="small")
        html = f'<p>{word * 9000}</p><p style="display:none">{word * 3000}!</p><p>The last words</p>'
        await pipeline.deliver(newsletter("The subject", extra_html=html))

    [(_, request)] = requests
    mail = request["messages"][1]["content"]
    assert len(mail.encode()) < 6200
    assert "The subject" in mail
    assert "The last words" in mail
