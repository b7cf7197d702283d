import asyncio

from inbound.jobs import wake_ups
from tests.support.processes import eventually


async def test_a_flood_is_met_by_the_clock_and_then_listening_resumes(monkeypatch):
    monkeypatch.setattr(wake_ups, "FLOOD_SECONDS", 3600)
    monkeypatch.setattr(wake_ups, "TICK_SECONDS", 0)
    bursts, woken = [1000, 0], []

    async def listen(notified):
        for _ in range(bursts.pop(0)):
            await notified(channel="jobs", payload="{}")
        await asyncio.Event().wait()

    async def wake(*, channel, payload):
        woken.append(channel)

    relay = asyncio.create_task(wake_ups.relay_wake_ups(listen, wake))
    await eventually(lambda: not bursts)
    relay.cancel()

    assert woken == ["jobs"] * wake_ups.FLOOD_JOBS + [""] * wake_ups.TICKS
