import json

import pytest

from inbound.db import counters
from inbound.events.outbox import publish
from inbound.intake.failures import redrive
from inbound.operations.status.report import read_status
from inbound.process.runtime import Runtime
from tests.support.library import link
from tests.support.mails import newsletter
from tests.support.processes import free_port


@pytest.fixture
def status(pool, settings):
    async def read():
        await counters.save(pool)
        async with pool.connection() as connection:
            return await read_status(connection, settings)

    return read


async def add_worker(pipeline, silent_for="0"):
    await pipeline.rows(
        "INSERT INTO procrastinate_workers (last_heartbeat) VALUES (now() - %s::interval)", silent_for
    )


async def let_an_hour_pass(pipeline):
    await pipeline.rows(
        """UPDATE inbound_intake SET accepted_at = accepted_at - interval '1 hour',
               processed_at = processed_at - interval '1 hour';
           UPDATE procrastinate_events SET at = at - interval '1 hour';
           UPDATE deliveries SET queued_at = queued_at - interval '61 min'"""
    )


async def test_it_counts_what_happened(pipeline, status):
    await pipeline.deliver(newsletter("One"))
    await pipeline.deliver(newsletter("Two"))
    await pipeline.accept(newsletter("Two"))
    await pipeline.accept(newsletter("Three"))
    await pipeline.rows("UPDATE newsletters SET verdict = 'held' WHERE subject = 'One'")
    await add_worker(pipeline)
    await add_worker(pipeline, silent_for="1 min")

    found = await status()

    assert (found.accepts["new"], found.accepts["duplicate"], found.accepts["too-large"]) == (3, 1, 0)
    assert (found.attempts["processed"], found.attempts["failed"]) == (2, 0)
    assert (found.queue_depth, found.held, found.live_workers, found.problems) == (1, 1, 1, ())
    assert [(stage.name, stage.count) for stage in found.stages][:2] == [("accept", 4), ("read", 2)]


async def test_a_dead_service_is_a_problem_though_nothing_waits(pipeline, status):
    await add_worker(pipeline, silent_for="1 min")
    assert [problem[:20] for problem in (await status()).problems] == ["No worker is running"]


async def test_waiting_mail_needs_a_worker_that_gets_to_it(pipeline, status):
    await pipeline.accept(newsletter())
    await add_worker(pipeline)
    await let_an_hour_pass(pipeline)
    found = await status()
    assert found.oldest_wait_seconds >= 3600
    assert [problem[:15] for problem in found.problems] == ["Mail has waited"]

    await pipeline.rows("UPDATE inbound_intake SET failed_attempts = 4")
    assert (await status()).problems == ()  # it is waiting for its retry


async def test_a_long_import_is_a_problem_only_when_it_stands_still(pipeline, status):
    await add_worker(pipeline)
    first, _ = [await pipeline.accept(newsletter(subject), imported=True) for subject in "AB"]
    await let_an_hour_pass(pipeline)
    assert len((await status()).problems) == 1

    await pipeline.attempt(first)
    assert (await status()).problems == ()


async def test_a_dead_letter_is_a_problem_until_it_is_retried(pipeline, status):
    await add_worker(pipeline)
    await pipeline.accept(newsletter())
    await pipeline.rows("UPDATE inbound_intake SET status = 'failed'")
    await let_an_hour_pass(pipeline)
    found = await status()
    assert (found.dead_letters, found.queue_depth, found.oldest_wait_seconds) == (1, 0, 0)
    assert found.problems[0].startswith("1 mail could not be processed.")

    async with pipeline.pool.connection() as connection:
        await redrive(connection, None)
    assert (await status()).problems == ()


async def test_late_and_given_up_deliveries_are_problems(pipeline, status):
    await add_worker(pipeline)
    async with pipeline.pool.connection() as connection:
        await publish(connection, "intake.failed", {}, ["https://a.example/", "https://b.example/"])
    found = await status()
    assert (found.owed_deliveries, found.problems) == (2, ())

    await let_an_hour_pass(pipeline)
    assert "owed for over an hour" in (await status()).problems[0]

    await pipeline.rows("UPDATE deliveries SET due_at = NULL")
    found = await status()
    assert (found.owed_deliveries, found.given_up_deliveries) == (0, 2)
    assert [problem[:31] for problem in found.problems] == ["Gave up on 2 webhook deliveries"]


async def test_the_command_fails_when_something_needs_a_person(pipeline, cli):
    await pipeline.accept(newsletter())
    await add_worker(pipeline)
    healthy = await cli("status")
    await pipeline.rows("DELETE FROM procrastinate_workers")
    ailing, as_json = await cli("status"), await cli("status", "--json")

    assert (healthy.exit_code, ailing.exit_code, as_json.exit_code) == (0, 1, 1)
    assert healthy.output.endswith("Nothing needs attention.\n")
    assert "No worker is running" in ailing.output
    assert json.loads(as_json.output)["queue_depth"] == 1


@pytest.mark.parametrize(("model", "why"), [("off", "is off"), ("some/model", "has not been fetched yet")])
async def test_it_says_when_stories_are_ranked_without_meaning(library, settings, model, why):
    await library.receive(link("a"))
    await library.rescore()
    found = await library.call(read_status, settings.model_copy(update={"meaning_model": model}))
    (notice,) = [trouble for trouble in found.troubles if trouble.kind == "meaning"]
    assert notice.text.startswith(f"The meaning model {why}")


async def test_a_screening_model_that_fails_is_a_problem_until_a_worker_starts_without_it(
    pipeline, status, monkeypatch
):
    monkeypatch.setattr("inbound.process.runtime.configure_logging", lambda _: None)
    await add_worker(pipeline)
    pipeline.configure(screening_url=f"http://127.0.0.1:{free_port()}/v1", screening_model="guard")
    await pipeline.deliver(newsletter())

    [problem] = (await status()).problems
    assert problem.startswith("The screening model did not check 1 mail: ")
    async with Runtime().running():
        assert (await status()).problems == ()
