import asyncio
import random

import orjson

from inbound.db.pool import connect
from inbound.events.outbox import events_after, publish
from tests.support.postgres import cloned_database


async def add(connection, name, urls=()):
    await publish(connection, "intake.failed", {"name": name}, urls)


async def names_after(pool, after=0, limit=100):
    async with pool.connection() as connection:
        return [event.data["name"] for event in await events_after(connection, after, limit)]


async def test_events_come_in_order_and_in_pages(pool):
    assert await names_after(pool) == []
    async with pool.connection() as connection:
        for name in ("a", orjson.Fragment(b'"b"'), "c"):
            await add(connection, name)

    assert await names_after(pool, limit=2) == ["a", "b"]
    assert await names_after(pool, after=2) == ["c"]


async def test_an_event_and_its_deliveries_go_with_their_transaction(pipeline):
    async with pipeline.pool.connection() as connection:
        async with connection.transaction(force_rollback=True):
            await add(connection, "undone", ["https://hooks.example/a"])
        await add(connection, "kept", ["https://hooks.example/a", "https://hooks.example/b"] * 2)

    assert await names_after(pipeline.pool) == ["kept"]
    assert await pipeline.count("deliveries") == 2


async def test_a_reader_waits_at_an_open_transaction_and_writers_do_not(pool):
    async with pool.connection() as slow, pool.connection() as quick:
        # The very first id is the edge: the sequence has not been called yet.
        async with slow.transaction():
            await add(slow, "first")
            await add(quick, "second")
            assert await names_after(pool) == []
        async with slow.transaction():
            await add(slow, "third")
            await add(quick, "fourth")
            assert await names_after(pool) == ["first", "second"]

    assert await names_after(pool, after=2) == ["third", "fourth"]


async def test_unrelated_transactions_hold_no_reader_up(pool, migrated_server):
    with cloned_database(migrated_server) as neighbour:
        async with (
            await connect(neighbour) as other,
            other.transaction(),
            pool.connection() as long,
            long.transaction(),
            pool.connection() as writer,
        ):
            await add(other, "in another database")
            await long.execute("SELECT pg_current_xact_id(), pg_advisory_xact_lock(0), count(*) FROM events")
            await add(writer, "seen")
            assert await names_after(pool) == ["seen"]


async def test_a_long_transaction_takes_one_lock(pipeline):
    async with pipeline.pool.connection() as connection, connection.transaction():
        for number in range(5):
            await add(connection, number)
        locks = f"pg_locks WHERE locktype = 'advisory' AND pid = {connection.info.backend_pid}"
        assert await pipeline.count(locks) == 1


async def test_a_follower_misses_nothing_among_racing_writers(pool):
    chance = random.Random(1)

    async def write(writer):
        async with pool.connection() as connection:
            for number in range(40):
                async with connection.transaction():
                    await add(connection, f"{writer}{number}")
                    await asyncio.sleep(chance.random() / 200)

    writing = asyncio.gather(*map(write, "abcde"))
    seen = []
    async with pool.connection() as connection:
        while True:
            finished = writing.done()
            seen += await events_after(connection, seen[-1].id if seen else 0, 1000)
            if finished:
                break
    await writing

    assert [event.id for event in seen] == list(range(1, 201))
