"""The final verdict on a mail. The worst is "held": nothing is ever dropped."""

from typing import Literal

from inbound.trust.auth.resolver import DnsOutage
from inbound.trust.model import Authentication, Judgement, combine

_WHY_UNPROVEN = {
    "none": "its domain publishes no DMARC record",
    "temperror": "DNS did not answer, or the check broke down",
    "unchecked": "DMARC could not be checked",
}


def judge(
    authentication: Authentication,
    screening: Judgement,
    *,
    gate: Literal["open", "allowlist"],
    allowed: bool,
    imported: bool,
    last_attempt: bool,
) -> Judgement:
    """Raises DnsOutage when an allowlist needs an answer that a later attempt may get."""
    judgements = [_by_dmarc(authentication), screening]
    if gate == "allowlist":
        if authentication.dmarc == "temperror" and not last_attempt:
            raise DnsOutage("DNS did not answer, and the allowlist needs a DMARC result")
        judgements.insert(0, _by_allowlist(authentication, allowed=allowed, imported=imported))
    return combine(judgements)


def _by_dmarc(authentication: Authentication) -> Judgement:
    if authentication.dmarc == "permerror":
        # Otherwise a second From, or a garbled one, would be a way around any domain's policy.
        return Judgement("held", ("The From header does not name exactly one valid sender.",))
    if authentication.dmarc == "none" and authentication.from_address is None:
        return Judgement("flagged", ("The mail has no From header.",))
    if authentication.dmarc != "fail":
        return Judgement()
    reason = (
        f"DMARC failed: neither SPF nor DKIM shows that this is from {authentication.from_address}, "
        f"and the domain's policy is {authentication.policy}."
    )
    return Judgement("flagged" if authentication.policy == "none" else "held", (reason,))


def _by_allowlist(authentication: Authentication, *, allowed: bool, imported: bool) -> Judgement:
    sender = authentication.from_address
    if sender is None or not allowed:
        return Judgement("held", (f"{sender or 'The sender'} is not on the allowlist.",))
    if imported or authentication.dmarc == "pass":
        return Judgement()
    why = _WHY_UNPROVEN.get(authentication.dmarc, "DMARC did not pass")
    return Judgement("held", (f"{sender} is on the allowlist, but the mail may be forged: {why}.",))
