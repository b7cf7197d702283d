"""Inputs that once broke a parser, and a few cases of each fuzz target."""

import tracemalloc
from itertools import islice
from random import Random

import pytest

from drills.fuzz import TARGETS, cases
from drills.fuzz_inputs import seed_mails
from inbound.errors import PermanentFailure
from inbound.process.reading import read


def test_citations_past_the_link_limit_are_refused_before_they_are_built():
    raw = b"Subject: Notes\n\n[1] https://a.example/b\n" + b"[1] " * 200_000
    tracemalloc.start()
    try:
        with pytest.raises(PermanentFailure, match="10,000 links"):
            read(raw, "html5lib")
        assert tracemalloc.get_traced_memory()[1] < 10 * len(raw)
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("target", TARGETS)
def test_the_properties_hold_for_the_first_cases(target):
    check, _ = TARGETS[target]
    for case in islice(cases(target, Random(1), seed_mails(())), 50):
        check(case)
