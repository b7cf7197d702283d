import asyncio
import contextlib
import os
import re

import psutil
import pytest

from inbound.errors import Crash, PermanentFailure
from inbound.process.reading import read
from inbound.process.sandbox import Sandbox
from tests.support.mails import newsletter

# A regular expression that holds the GIL for longer than anyone will wait.
STUCK = (re.findall, "(a+)+$", "a" * 80 + "b")


@pytest.fixture
async def sandbox():
    async with contextlib.aclosing(Sandbox()) as sandbox:
        yield sandbox


async def test_a_stuck_call_is_killed_and_keeps_no_other_waiting(sandbox, monkeypatch):
    monkeypatch.setattr("inbound.process.sandbox.PATIENCE_SECONDS", 0.05)
    first = await sandbox.run(os.getpid)
    stuck = asyncio.create_task(sandbox.run(*STUCK))
    await asyncio.sleep(0)

    spare = await sandbox.run(os.getpid)
    stuck.cancel()
    await asyncio.wait([stuck])

    assert spare != first
    assert not psutil.pid_exists(first)
    assert not psutil.pid_exists(spare)
    assert await sandbox.run(len, "still works") == 11


async def test_a_crash_costs_one_call(sandbox):
    with pytest.raises(Crash, match="status 3"):
        await sandbox.run(os._exit, 3)
    with pytest.raises(Crash, match="ValueError"):
        await sandbox.run(int, "many")
    with pytest.raises(PermanentFailure):
        await sandbox.run(read, newsletter(extra_html="<div>" * 50_000), "lexbor")

    assert await sandbox.run(read, newsletter(), "lexbor") == read(newsletter(), "lexbor")
