"""SPF (RFC 7208), evaluated by spftrace over our resolver."""

import ipaddress
from typing import cast

import spftrace

from inbound.mail.model import Envelope
from inbound.trust.auth.domains import ascii_domain
from inbound.trust.auth.resolver import DnsOutage, Lookups
from inbound.trust.model import Check, Result

MAX_RECORD_LENGTH = 4096
MAX_TERM_LENGTH = 300  # spftrace backtracks within a term, and no valid one outgrows a domain name by much.
MAX_LOCAL_PART_LENGTH = 256


async def check_spf(envelope: Envelope, lookups: Lookups) -> Check:
    # A bounce has no sender, and is judged by the name that its client gave.
    sender = envelope.helo if envelope.sender == "" else envelope.sender
    if sender is None or envelope.client_ip is None or not _is_address(envelope.client_ip):
        return Check("unchecked")
    local_part, _, name = sender.strip("<> ").rpartition("@")
    domain = ascii_domain(name)
    if domain is None:
        return Check("none")
    outcome = await spftrace.Evaluator(_Transport(lookups)).evaluate(
        envelope.client_ip,
        f"{local_part[:MAX_LOCAL_PART_LENGTH]}@{domain}",
        ascii_domain(envelope.helo or "") or "",
    )
    return Check(cast(Result, outcome.verdict), domain)


def _is_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return True


class _Transport(spftrace.BaseResolver):
    def __init__(self, lookups: Lookups) -> None:
        self._lookups = lookups

    async def _lookup(self, name: str, rtype: str) -> tuple[str, list[str]]:
        try:
            records = await self._lookups.records(name, rtype)
        except DnsOutage as outage:
            raise spftrace.DnsError(str(outage)) from outage
        if any(_is_oversized_policy(record) for record in records):
            raise spftrace.SpfPermError("the record is too long")
        return "NOERROR", records  # SPF treats an empty answer and a missing name alike.


def _is_oversized_policy(record: str) -> bool:
    return record[:6].lower() == "v=spf1" and (
        len(record) > MAX_RECORD_LENGTH or max(map(len, record.split(" "))) > MAX_TERM_LENGTH
    )
