"""DMARC (RFC 7489): whether SPF or DKIM speaks for the domain in From."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from inbound.trust.auth.domains import organisational_domain
from inbound.trust.auth.resolver import Lookups
from inbound.trust.model import Check, Policy, Result

_VERSION = re.compile(r"\s*v\s*=\s*dmarc1\s*(?:;|$)", re.IGNORECASE)
_POLICIES: dict[str, Policy] = {"none": "none", "quarantine": "quarantine", "reject": "reject"}


@dataclass(frozen=True, slots=True)
class Rules:
    """What a domain's record asks of mail from `domain`."""

    domain: str
    policy: Policy
    strict_spf: bool
    strict_dkim: bool


async def find_rules(domain: str, lookups: Lookups) -> Rules | None:
    """From the domain's own record, or else from that of its organisational domain."""
    for publisher in dict.fromkeys((domain, organisational_domain(domain))):
        records = [
            text for text in await lookups.records(f"_dmarc.{publisher}", "TXT") if _VERSION.match(text)
        ]
        if records:
            return _parse(records[0], domain, inherited=publisher != domain) if len(records) == 1 else None
    return None


def evaluate(rules: Rules, spf: Check, signatures: Sequence[Check]) -> Result:
    # Only aligned checks count, so that a forger gains nothing from a domain whose DNS is down.
    results = {check.result for check in signatures if _aligned(check, rules.domain, rules.strict_dkim)}
    if _aligned(spf, rules.domain, rules.strict_spf):
        results.add(spf.result)
    if "pass" in results:
        return "pass"
    if "temperror" in results:
        return "temperror"
    return "unchecked" if spf.result == "unchecked" else "fail"


def _aligned(check: Check, domain: str, strict: bool) -> bool:
    if check.domain is None or strict:
        return check.domain == domain
    return organisational_domain(check.domain) == organisational_domain(domain)


def _parse(record: str, domain: str, *, inherited: bool) -> Rules | None:
    pairs = (tag.partition("=") for tag in record.lower().split(";"))
    tags = {name.strip(): value.strip() for name, _, value in pairs}
    policy = _POLICIES.get(tags.get("p", ""))
    subdomain_policy = _POLICIES.get(tags["sp"]) if "sp" in tags else policy
    if policy is None or subdomain_policy is None:
        if not tags.get("rua"):
            return None
        policy = subdomain_policy = "none"  # A faulty record that asks for reports still counts (6.6.3).
    return Rules(
        domain,
        subdomain_policy if inherited else policy,
        strict_spf=tags.get("aspf") == "s",
        strict_dkim=tags.get("adkim") == "s",
    )
