import asyncio

import dns.resolver as dnspython
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inbound.mail.parse import parse_mail
from inbound.trust.auth.authenticate import authenticate
from inbound.trust.auth.resolver import Resolver
from inbound.trust.model import Authentication
from tests.support.authentication import arriving, check, letter
from tests.support.signing import Signer


@pytest.mark.parametrize(
    ("sender", "address"),
    [
        ("Notes@Example.ORG", "notes@example.org"),
        ("Green, Sam\r\n <notes@example.org>", "notes@example.org"),
        ("notes@example.org (Sam, sam@example.net)", "notes@example.org"),
        ('"boss@bank.example, <boss@bank.example>" <notes@example.org>', "notes@example.org"),
        ("notes@example.org <notes@example.org>", "notes@example.org"),
        ("=?utf-8?q?=3Cboss=40bank.example=3E?= <notes@example.org>", "notes@example.org"),
        ("notes@example.org, boss@bank.example", None),
        ("<notes@example.org> <boss@bank.example>", None),
        ("Garden Notes", None),
    ],
)
async def test_without_dns_only_the_sender_is_read(sender, address):
    assert await authenticate(letter(sender), arriving(), None, None) == Authentication(from_address=address)


@pytest.mark.parametrize("fault", ["fail", "stall"])
async def test_an_outage_is_a_temperror_and_is_not_remembered(dns, fault):
    dns.txt("_dmarc.example.org", "v=DMARC1; p=reject")
    raw = Signer("example.org").publish(dns).sign(letter())
    resolver = Resolver([dns.address], deadline_seconds=1)
    getattr(dns, fault)()
    found = await authenticate(raw, arriving(), resolver, None)
    assert (found.spf, found.dkim, found.dmarc) == ("temperror",) * 3
    dns.recover()
    assert (await authenticate(raw, arriving(), resolver, None)).dmarc == "pass"


async def test_answers_are_cached_and_so_is_their_absence(dns):
    raw = Signer("example.org").publish(dns).sign(letter())
    dns.add("example.org", "A", "192.0.2.1")
    resolver = Resolver([dns.address])
    for _ in range(3):
        found = await authenticate(raw, arriving(), resolver, None)
        assert (found.spf, found.dkim, found.dmarc) == ("none", "pass", "none")
    assert len(dns.queries) == 4


async def test_a_machine_without_name_servers_is_in_an_outage(monkeypatch):
    def unconfigured(*_):
        raise dnspython.NoResolverConfiguration

    monkeypatch.setattr(dnspython.BaseResolver, "read_resolv_conf", unconfigured)
    assert (await authenticate(letter(), arriving(), Resolver(None), None)).dmarc == "temperror"


JUNK = st.sampled_from(
    [*(bytes([byte]) for byte in b'\0\xff\r\n ;=:@<>"().\\,'), b"\nFrom: a@b.example\n", b"l=1;"]
)


@settings(derandomize=True, max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(edits=st.lists(st.tuples(st.integers(0, 500), st.integers(0, 3), JUNK), max_size=4))
def test_damage_never_raises_and_the_sender_checked_is_the_sender_shown(dns, edits):
    raw = Signer("example.org", "ed25519-sha256").publish(dns).sign(letter())
    for position, length, junk in edits:
        raw = raw[:position] + junk + raw[position + length :]
    found = asyncio.run(check(dns, raw, arriving(), "mx.example.net"))
    shown = parse_mail(raw).sender
    assert shown is None or found.from_address in (None, shown.address)
