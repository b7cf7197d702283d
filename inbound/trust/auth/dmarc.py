"""DMARC (RFC 9989): whether SPF or DKIM speaks for the domain in From."""

import asyncio
import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from inbound.trust.auth.resolver import DnsOutage, Lookups
from inbound.trust.model import Check, Policy, Result
from inbound.urls.sites import organisational_domain

MAX_WALK = 8  # look-ups from a name up to its top-level domain

_VERSION = re.compile(r"\s*v\s*=\s*dmarc1\s*(?:;|$)", re.IGNORECASE)
_POLICIES: dict[str, Policy] = {"none": "none", "quarantine": "quarantine", "reject": "reject"}

Tags = dict[str, str]


@dataclass(frozen=True, slots=True)
class Rules:
    """What a domain's record asks of mail from `domain`."""

    domain: str
    policy: Policy
    strict_spf: bool
    strict_dkim: bool


async def find_rules(domain: str, lookups: Lookups) -> Rules | None:
    """From the nearest record at or above the domain."""
    for publisher in _walk_up(domain):
        if tags := await _record_at(publisher, lookups):
            name = "p" if publisher == domain else await _tag_for_subdomain(tags, domain, lookups)
            testing = tags.get("t") == "y"
            policy = "none" if testing or not _has_valid_policies(tags) else _POLICIES[tags[name]]
            return Rules(domain, policy, tags.get("aspf") == "s", tags.get("adkim") == "s")
    return None


async def evaluate(rules: Rules, spf: Check, signatures: Sequence[Check], lookups: Lookups) -> Result:
    # Only aligned checks count, so that a forger gains nothing from a domain whose DNS is down.
    checks = [(spf, rules.strict_spf), *((signature, rules.strict_dkim) for signature in signatures)]
    for result in ("pass", "temperror"):
        for check, strict in checks:
            if check.result == result and await _aligned(check.domain, rules.domain, strict, lookups):
                return check.result
    return "unchecked" if spf.result == "unchecked" else "fail"


def _walk_up(domain: str) -> list[str]:
    labels = domain.split(".")
    return [domain, *(".".join(labels[-count:]) for count in range(min(len(labels), MAX_WALK) - 1, 0, -1))]


async def _record_at(name: str, lookups: Lookups) -> Tags | None:
    records = [text for text in await lookups.records(f"_dmarc.{name}", "TXT") if _VERSION.match(text)]
    if len(records) != 1:
        return None
    pairs = (tag.partition("=") for tag in records[0].lower().split(";"))
    tags = {name.strip(): value.strip() for name, _, value in pairs}
    # A faulty record that asks for reports still counts, with no policy.
    return tags if _has_valid_policies(tags) or tags.get("rua") else None


def _has_valid_policies(tags: Tags) -> bool:
    return "p" in tags and all(tags[name] in _POLICIES for name in ("p", "sp", "np") if name in tags)


async def _tag_for_subdomain(tags: Tags, domain: str, lookups: Lookups) -> str:
    # A forger may choose a name for which DNS gives no answer, and must not escape the policy by it.
    with contextlib.suppress(DnsOutage):
        if "np" in tags and not await lookups.exists(domain):
            return "np"
    return "sp" if "sp" in tags else "p"


async def _aligned(checked: str | None, author: str, strict: bool, lookups: Lookups) -> bool:
    if checked is None or checked == author or strict:
        return checked == author
    if organisational_domain(checked) != organisational_domain(author):
        return False
    one, other = await asyncio.gather(
        _declared_boundary(checked, lookups), _declared_boundary(author, lookups)
    )
    return one == other


async def _declared_boundary(domain: str, lookups: Lookups) -> str:
    """The domain's organisation, where a `psd=` tag puts that below what the Public Suffix List says."""
    registered, below = organisational_domain(domain), domain
    for name in _walk_up(domain):
        if len(name) < len(registered):
            break
        with contextlib.suppress(DnsOutage):
            declared = (await _record_at(name, lookups) or {}).get("psd")
            if declared in ("y", "n"):
                return name if declared == "n" else below
        below = name
    return registered
