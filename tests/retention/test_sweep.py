from datetime import UTC, datetime, timedelta

from inbound.intake.rate_limit import RateLimit
from inbound.library.originals import original_of
from inbound.retention.sweep import Swept, sweep
from tests.support.mails import newsletter


async def test_only_what_is_finished_and_old_goes(pipeline, monkeypatch):
    monkeypatch.setattr("inbound.retention.sweep.BATCH", 2)
    for number in range(5):
        await pipeline.deliver(newsletter(f"Issue {number}"))
    await pipeline.rows("UPDATE procrastinate_jobs SET status = 'succeeded' WHERE queue_name = 'inbound'")
    await pipeline.accept(newsletter("Waiting"))
    failed = await pipeline.accept(newsletter("Failed"))
    await pipeline.rows(
        "UPDATE inbound_intake SET status = 'failed', processed_at = now() WHERE id = %s", failed
    )
    await RateLimit(pipeline.pool, "ingest", "1/hour").hit("token")

    async def sweep_in(**later):
        return await sweep(pipeline.pool, pipeline.settings, datetime.now(UTC) + timedelta(**later))

    assert await sweep_in(minutes=1) == Swept(intakes=0, jobs=5, rate_windows=0, events=0)
    assert await sweep_in(hours=71) == Swept(intakes=0, jobs=0, rate_windows=1, events=0)
    assert await sweep_in(hours=73) == Swept(intakes=5, jobs=0, rate_windows=0, events=0)
    assert await sweep_in(days=400) == Swept(intakes=0, jobs=0, rate_windows=0, events=5)
    assert await pipeline.rows("SELECT status FROM inbound_intake ORDER BY id") == [
        ("accepted",),
        ("failed",),
    ]
    assert await pipeline.count("procrastinate_jobs WHERE queue_name = 'inbound'") == 2
    async with pipeline.pool.connection() as connection:
        assert await original_of(connection, 1) == newsletter("Issue 0")
