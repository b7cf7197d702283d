from prometheus_client.parser import text_string_to_metric_families

from tests.support.mails import newsletter


async def test_ready_needs_the_schema_and_the_database_and_alive_needs_neither(client, pipeline):
    assert (await client.get("/readyz")).status_code == 200

    await pipeline.rows("DELETE FROM inbound_migrations WHERE name = '0003_events'")
    behind = await client.get("/readyz")
    assert behind.status_code == 503
    assert "inbound migrate" in behind.json()["detail"]

    await pipeline.pool.close()
    away = await client.get("/readyz")
    assert (away.status_code, away.json()["detail"]) == (503, "The database does not answer.")
    assert (await client.get("/healthz")).status_code == 200


async def test_metrics_need_the_token(client):
    assert (await client.get("/metrics")).status_code == 401


async def test_metrics_are_unavailable_without_the_database(api, pool):
    await pool.close()
    assert (await api.get("/metrics")).status_code == 503


async def test_metrics_add_up_across_processes(api, pipeline):
    await pipeline.rows(
        """INSERT INTO counters VALUES ('accepts', 'new', 0, 40),
           ('stage_count', 'read', 'Infinity', 3), ('stage_seconds', 'read', 0, 300)"""
    )
    await pipeline.deliver(newsletter("One"))
    await pipeline.accept(newsletter("Two"))

    response = await api.get("/metrics")

    assert response.headers["content-type"].startswith("text/plain; version=0.0.4")
    samples = {
        (sample.name, *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }
    assert samples["inbound_accepts_total", "new"] == 42
    assert samples["inbound_attempts_total", "processed"] == 1
    assert samples["inbound_stage_seconds_bucket", "60.0", "read"] == 1
    assert samples["inbound_stage_seconds_bucket", "+Inf", "read"] == 4
    assert samples["inbound_stage_seconds_sum", "read"] > 300
    assert samples["inbound_oldest_wait_seconds",] > 0
    assert [samples[f"inbound_{name}",] for name in ("queue_depth", "live_workers", "problems")] == [1, 0, 1]
