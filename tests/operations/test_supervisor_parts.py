import os

import pytest

from inbound.operations.up.host import usable_cores
from inbound.operations.up.parts import BackOff, Part
from tests.support.processes import eventually


def test_waits_double_up_to_a_limit_and_start_afresh_after_a_steady_run():
    back_off, now = BackOff(), 1000.0
    for delay in (0.25, 0.5, 1, 2, 4, 5, 5):
        back_off.fail(now)
        now += delay
        assert (back_off.is_over(now - 0.01), back_off.is_over(now)) == (False, True)
    back_off.fail(now + 60)
    assert back_off.is_over(now + 60.25)


async def test_a_part_that_ends_well_is_due_again():
    part = Part("quiet", ["colorsys"])
    part.start()
    assert not part.is_due()
    await eventually(lambda: part.collect() == 0)
    await eventually(part.is_due)


@pytest.mark.parametrize(("quota", "cores"), [("max 100000", 8), ("250000 100000", 3), ("1000 100000", 1)])
def test_a_cpu_quota_limits_the_cores(tmp_path, monkeypatch, quota, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    for name, text in {"proc/self/cgroup": "0::/slice/unit\n", "sys/fs/cgroup/slice/cpu.max": quota}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    assert usable_cores(tmp_path) == cores
