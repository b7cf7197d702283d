"""Who sent a mail, as far as SPF, DKIM and DMARC can tell."""

import asyncio
from datetime import UTC, datetime

from inbound.mail.model import Envelope
from inbound.trust.auth import dmarc
from inbound.trust.auth.dkim import check_dkim, overall_result
from inbound.trust.auth.domains import ascii_domain
from inbound.trust.auth.message import RawMessage
from inbound.trust.auth.provider_results import provider_results
from inbound.trust.auth.received import with_received_client
from inbound.trust.auth.resolver import DnsOutage, Lookups, Resolver
from inbound.trust.auth.spf import check_spf
from inbound.trust.model import Authentication, Result


async def authenticate(
    raw: bytes,
    envelope: Envelope,
    resolver: Resolver | None,
    trusted_mail_host: str | None,
    trusted_provider: str | None = None,
) -> Authentication:
    """Whatever is wrong with a mail or with DNS is a result, not an exception."""
    message = RawMessage.split(raw)
    from_address = message.from_address()
    # Mail with an envelope came by some other way than the provider's mailbox, with any header it liked.
    from_a_mailbox = envelope.sender is None and envelope.client_ip is None
    if (
        trusted_provider
        and from_address
        and from_a_mailbox
        and (believed := provider_results(message.header, from_address, trusted_provider))
    ):
        return believed
    if resolver is None:
        return Authentication(from_address=from_address)
    if trusted_mail_host and envelope.client_ip is None and (received := message.header.get("received")):
        envelope = with_received_client(envelope, received, trusted_mail_host)

    # Side by side, so that a stalled name of the sender's choosing cannot use up the policy's time.
    lookups = resolver.for_one_mail()
    rules, spf, signatures = await asyncio.gather(
        _rules_or_result(message, from_address, lookups),
        check_spf(envelope, lookups),
        check_dkim(message, lookups, envelope.received_at or datetime.now(UTC)),
    )
    dkim = overall_result(signatures)
    if not isinstance(rules, dmarc.Rules):
        return Authentication(spf.result, dkim, rules, from_address)
    result = await dmarc.evaluate(rules, spf, signatures, lookups)
    return Authentication(spf.result, dkim, result, from_address, rules.policy)


async def _rules_or_result(
    message: RawMessage, from_address: str | None, lookups: Lookups
) -> dmarc.Rules | Result:
    """The sender's DMARC rules, or the DMARC result that says why there are none."""
    domain = from_address and ascii_domain(from_address.rpartition("@")[2])
    if not domain:
        # Without a From there is no identifier to extract, which DMARC calls "none".
        return "permerror" if message.header.all("from") else "none"
    try:
        return await dmarc.find_rules(domain, lookups) or "none"
    except DnsOutage:
        return "temperror"
