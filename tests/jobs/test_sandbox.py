import asyncio
import contextlib
import os
import re

import psutil
import pytest

from inbound.errors import Crash, PermanentFailure
from inbound.jobs.sandbox import Sandbox
from inbound.process.reading import read
from tests.support.mails import newsletter

# A regular expression that holds the GIL for longer than anyone will wait.
STUCK = (re.findall, "(a+)+$", "a" * 80 + "b")


@pytest.fixture
async def sandbox():
    async with contextlib.aclosing(Sandbox()) as sandbox:
        yield sandbox


async def test_a_stuck_call_is_killed_and_keeps_no_other_waiting(sandbox, monkeypatch):
    others = set(psutil.Process().children())
    shared = await sandbox.run(os.getpid)
    monkeypatch.setattr("inbound.jobs.sandbox.PATIENCE_SECONDS", 0.05)
    stuck = asyncio.create_task(sandbox.run(*STUCK))
    await asyncio.sleep(0)

    assert await sandbox.run(os.getpid) != shared
    stuck.cancel()
    await asyncio.wait([stuck])

    assert set(psutil.Process().children()) == others
    assert await sandbox.run(len, "still works") == 11


async def test_batches_give_each_call_its_own_answer(sandbox):
    async def job(number):
        return [await sandbox.run(pow, number, exponent) for exponent in range(number)]

    assert await asyncio.gather(*map(job, range(6))) == [[n**e for e in range(n)] for n in range(6)]


async def test_a_crash_costs_one_call(sandbox):
    batch = sandbox.run(len, "one"), sandbox.run(os._exit, 3), sandbox.run(len, "three")
    before, crash, after = await asyncio.gather(*batch, return_exceptions=True)
    assert (before, type(crash), after) == (3, Crash, 5)
    assert "status 3" in str(crash)

    with pytest.raises(Crash, match="ValueError"):
        await sandbox.run(int, "many")
    with pytest.raises(PermanentFailure):
        await sandbox.run(read, newsletter(extra_html="<div>" * 50_000), "lexbor")

    assert await sandbox.run(read, newsletter(), "lexbor") == read(newsletter(), "lexbor")
