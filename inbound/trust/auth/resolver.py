"""The one way out to DNS."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import dns.asyncresolver
import dns.exception
import dns.name
import dns.nameserver
import dns.rdata
import dns.rdtypes.ANY.MX
import dns.rdtypes.txtbase
import dns.resolver

CACHE_ENTRIES = 2048
DEADLINE_SECONDS = 5.0
_RESEND_SECONDS = 1.5
_UDP_PAYLOAD = 1232  # Holds a 4096-bit key, yet is not fragmented.


class DnsOutage(Exception):
    """DNS gave no answer, which is not the same as answering that there is no record."""


class Resolver:
    """Asks the given servers, or the system's, and no others. Caches answers, negative ones too."""

    def __init__(
        self, servers: Sequence[tuple[str, int]] | None, deadline_seconds: float = DEADLINE_SECONDS
    ) -> None:
        self._deadline_seconds = deadline_seconds
        self._stub = dns.asyncresolver.Resolver(configure=False)
        if servers is None:
            # A machine without name servers is in an outage; it must still take mail.
            with suppress(dns.resolver.NoResolverConfiguration):
                self._stub = dns.asyncresolver.Resolver()
        else:
            self._stub.nameservers = [dns.nameserver.Do53Nameserver(host, port) for host, port in servers]
        self._stub.cache = dns.resolver.LRUCache(CACHE_ENTRIES)
        self._stub.timeout = _RESEND_SECONDS
        self._stub.use_edns(payload=_UDP_PAYLOAD)

    def for_one_mail(self) -> "Lookups":
        return Lookups(self._stub, asyncio.get_running_loop().time() + self._deadline_seconds)


@dataclass(frozen=True, slots=True)
class Lookups:
    """The queries made for one mail, which share a deadline."""

    stub: dns.asyncresolver.Resolver
    deadline: float

    async def records(self, name: str, record_type: str) -> list[str]:
        return await self._answer(name, record_type) or []

    async def exists(self, name: str) -> bool:
        return await self._answer(name, "A") is not None

    async def _answer(self, name: str, record_type: str) -> list[str] | None:
        """None if there is no such name."""
        try:
            absolute = dns.name.from_text(name)
        except (dns.exception.DNSException, ValueError):
            return None  # No such name can exist.
        try:
            async with asyncio.timeout_at(self.deadline):
                answer = await self.stub.resolve(absolute, record_type, raise_on_no_answer=False)
        except dns.resolver.NXDOMAIN:
            return None
        except (dns.exception.DNSException, TimeoutError) as error:
            raise DnsOutage(f"DNS gave no answer for {name}") from error
        return [_as_text(record) for record in answer.rrset or ()]


def _as_text(record: dns.rdata.Rdata) -> str:
    if isinstance(record, dns.rdtypes.txtbase.TXTBase):
        return b"".join(record.strings).decode(errors="replace")
    if isinstance(record, dns.rdtypes.ANY.MX.MX):
        return record.exchange.to_text().rstrip(".")
    return record.to_text().rstrip(".")
