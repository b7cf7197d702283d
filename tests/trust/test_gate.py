import pytest

from inbound.trust.auth.resolver import DnsOutage
from inbound.trust.gate import judge
from inbound.trust.model import MAX_REASON_LENGTH, MAX_REASONS, Authentication, Judgement

CLEAN = Judgement()


def judged(dmarc, policy=None, screening=CLEAN, **facts):
    facts = {"gate": "open", "allowed": False, "imported": False, "last_attempt": False} | facts
    return judge(Authentication(dmarc=dmarc, policy=policy, from_address="a@example.org"), screening, **facts)


@pytest.mark.parametrize(
    ("dmarc", "policy", "verdict"),
    [
        ("pass", "reject", "accepted"),
        ("none", None, "accepted"),
        ("unchecked", "reject", "accepted"),
        ("temperror", "reject", "accepted"),
        ("fail", "none", "flagged"),
        ("fail", "quarantine", "held"),
        ("fail", "reject", "held"),
        ("permerror", None, "held"),
    ],
)
def test_the_open_gate(dmarc, policy, verdict):
    judgement = judged(dmarc, policy)
    assert judgement.verdict == verdict
    assert bool(judgement.reasons) == (verdict != "accepted")


@pytest.mark.parametrize(
    ("dmarc", "allowed", "imported", "verdict"),
    [
        ("pass", True, False, "accepted"),
        ("pass", False, False, "held"),
        ("none", True, False, "held"),
        ("unchecked", True, False, "held"),
        ("fail", True, False, "held"),
        ("unchecked", True, True, "accepted"),
        ("unchecked", False, True, "held"),
    ],
)
def test_the_allowlist(dmarc, allowed, imported, verdict):
    assert judged(dmarc, "none", gate="allowlist", allowed=allowed, imported=imported).verdict == verdict


def test_under_an_allowlist_an_outage_is_retried_and_at_last_held():
    with pytest.raises(DnsOutage):
        judged("temperror", gate="allowlist", allowed=True)
    judgement = judged("temperror", gate="allowlist", allowed=True, last_attempt=True)
    assert judgement.verdict == "held"
    assert "DNS did not answer" in judgement.reasons[0]


def test_screening_applies_to_allowed_senders_too():
    held = Judgement("held", ("Hidden text.",))
    assert judged("pass", screening=held, gate="allowlist", allowed=True) == held


def test_reasons_are_bounded_and_storable_with_the_gravest_first():
    noisy = Judgement("flagged", tuple(f"{number}\0\ud800\u202e" + "x" * 999 for number in range(99)))
    reasons = judged("fail", "reject", noisy).reasons
    assert len(reasons) == MAX_REASONS
    assert reasons[0].startswith("DMARC failed")
    assert all(reason.isprintable() and len(reason) <= MAX_REASON_LENGTH for reason in reasons)
