import asyncio
import contextlib
import os
import re
import signal
import time

import psutil
import pytest

from inbound.errors import Crash, PermanentFailure
from inbound.jobs.sandbox import MAX_SLOW_CALLS, Overloaded, Sandbox
from inbound.mail.model import LARGE_MAIL_BYTES
from inbound.process.reading import read, read_in_steps
from tests.support.mails import newsletter
from tests.support.processes import eventually

# A regular expression that holds the GIL for longer than anyone will wait.
STUCK = (re.findall, "(a+)+$", "a" * 80 + "b")


@pytest.fixture
async def sandbox():
    async with contextlib.aclosing(Sandbox()) as sandbox:
        yield sandbox


async def test_a_slow_call_keeps_no_other_waiting_and_is_killed_when_cancelled(sandbox, monkeypatch):
    others = set(psutil.Process().children())
    first_child = await sandbox.run(os.getpid)
    assert await sandbox.run(os.getpid) == first_child
    monkeypatch.setattr("inbound.jobs.sandbox.PATIENCE_SECONDS", 0.05)
    stuck = asyncio.create_task(sandbox.run(*STUCK))
    await asyncio.sleep(0)

    second_child = await sandbox.run(os.getpid)
    stuck.cancel()
    await asyncio.wait([stuck])

    assert [child.pid for child in set(psutil.Process().children()) - others] == [second_child]
    assert second_child != first_child


async def test_calls_that_cross_together_each_get_their_own_answer_though_one_is_stuck(sandbox, monkeypatch):
    await sandbox.run(len, "started")
    monkeypatch.setattr("inbound.jobs.sandbox.PATIENCE_SECONDS", 0.5)
    calls = [STUCK if number == 3 else (pow, number, 2) for number in range(20)]
    tasks = [asyncio.create_task(sandbox.run(*call)) for call in calls]
    stuck = tasks.pop(3)

    assert await asyncio.gather(*tasks) == [number**2 for number in range(20) if number != 3]
    assert stuck.cancel()
    await asyncio.wait([stuck])


async def test_slow_calls_get_only_so_many_children(sandbox, monkeypatch):
    monkeypatch.setattr("inbound.jobs.sandbox.PATIENCE_SECONDS", 0.01)
    slow = [asyncio.create_task(sandbox.run(time.sleep, 60)) for _ in range(MAX_SLOW_CALLS)]
    await asyncio.sleep(0)

    with pytest.raises(Overloaded):
        await sandbox.run(time.sleep, 60)
    assert all(call.cancel() for call in slow)
    await asyncio.wait(slow)


async def test_memory_is_capped(sandbox):
    with pytest.raises(PermanentFailure, match="1024 MB of memory"):
        await sandbox.run(bytearray, 1 << 30)
    assert await sandbox.run(len, "still works") == 11


async def test_a_child_that_died_while_idle_costs_no_call(sandbox):
    child = await sandbox.run(os.getpid)
    os.kill(child, signal.SIGKILL)
    await eventually(lambda: not psutil.pid_exists(child))
    await asyncio.sleep(0.05)  # lets the event loop hear of it

    assert await sandbox.run(os.getpid) != child


async def test_a_crash_costs_one_call(sandbox):
    batch = (sandbox.run(*call) for call in [(len, ""), (len, "one"), (os._exit, 3), (len, "three")])
    _, before, crash, after = await asyncio.gather(*batch, return_exceptions=True)
    assert (before, type(crash), after) == (3, Crash, 5)
    assert "status 3" in str(crash)

    with pytest.raises(Crash, match="ValueError"):
        await sandbox.run(int, "many")
    with pytest.raises(PermanentFailure):
        await sandbox.run(read, newsletter(extra_html="<div>" * 50_000), "lexbor")

    assert await sandbox.run(read, newsletter(), "lexbor") == read(newsletter(), "lexbor")


async def test_mails_that_are_read_in_turns_each_get_their_own_reading_or_failure(sandbox):
    mails = [newsletter(extra_html=html) for html in ("", "<p>One", "<div>" * 2000, "x" * LARGE_MAIL_BYTES)]
    batch = (sandbox.run(read_in_steps, raw, "lexbor", True) for raw in mails)
    readings = await asyncio.gather(*batch, return_exceptions=True)

    assert isinstance(readings.pop(2), PermanentFailure)
    assert readings == [read(raw, "lexbor", True) for raw in (*mails[:2], mails[3])]


def test_only_a_small_mail_waits_in_memory_for_others():
    assert list(read_in_steps(newsletter(), "lexbor", False))
    assert not list(read_in_steps(newsletter(extra_html="x" * LARGE_MAIL_BYTES), "lexbor", False))
