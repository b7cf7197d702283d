import pytest

from inbound.mail.model import Envelope
from tests.support.authentication import CLIENT, arriving, check, letter

STRANGER = "198.51.100.7"
MAIL_HOST = "mx.example.net"


@pytest.mark.parametrize(
    ("record", "result"),
    [
        (f"v=spf1 ip4:{CLIENT} -all", "pass"),
        ("v=spf1 include:esp.example -all", "pass"),
        ("v=spf1 mx -all", "pass"),
        ("v=spf1 ptr -all", "pass"),
        ("v=spf1 -all", "fail"),
        ("v=spf1 ~all", "softfail"),
        ("v=spf1 ?all", "neutral"),
        ("something else", "none"),
        ("v=spf1 include:example.org", "permerror"),
        pytest.param("v=spf1 a:example." + "a" * 3000, "permerror", id="oversized term"),
        ("v=spf1 include:down.example -all", "temperror"),
    ],
)
async def test_results(dns, record, result):
    dns.txt("example.org", record)
    dns.txt("esp.example", "v=spf1 ip4:192.0.2.0/24 -all")
    dns.add("example.org", "MX", "10 out.example.org.")
    dns.add("out.example.org", "A", CLIENT)
    dns.add("10.2.0.192.in-addr.arpa", "PTR", "out.example.org.")
    dns.fail("down.example")
    assert (await check(dns, letter(), arriving())).spf == result


async def test_a_bounce_is_judged_by_its_helo(dns):
    dns.txt("out.example.org", f"v=spf1 ip4:{CLIENT} -all")
    assert (await check(dns, letter(), arriving(sender=""))).spf == "pass"


@pytest.mark.parametrize(
    "envelope", [arriving(sender=None), arriving(client_ip=None), arriving(client_ip="?")]
)
async def test_unchecked_without_client_and_sender(dns, envelope):
    dns.txt("example.org", "v=spf1 +all")
    assert (await check(dns, letter(), envelope)).spf == "unchecked"


@pytest.mark.parametrize(
    ("received", "result"),
    [
        (f"from out.example.org ([{CLIENT}]:4711)\n\tby {MAIL_HOST} with esmtps (Exim 4.96)", "pass"),
        (f"from [{CLIENT}] (port=4711 helo=out.example.org)\n\tby MX.example.net with esmtp", "pass"),
        (
            f"from out (out.test [{CLIENT}])\n\t(using TLSv1.3 (256 bits))\n\tby {MAIL_HOST} (Postfix)",
            "pass",
        ),
        (f"from out (unknown [IPv6:2001:db8::1]) by {MAIL_HOST} (Postfix)", "pass"),
        (f"from [{CLIENT}] (unknown [{STRANGER}]) by {MAIL_HOST} (Postfix)", "fail"),
        (f"from [{STRANGER}] (helo=[{CLIENT}]) by {MAIL_HOST}", "fail"),
        (f"from out.example.org ([{CLIENT}]) by {MAIL_HOST}.other.example", "unchecked"),
        (f"from localhost ([127.0.0.1]) by {MAIL_HOST}", "unchecked"),
        (f"from root by {MAIL_HOST} with local", "unchecked"),
    ],
)
async def test_only_the_topmost_received_line_of_the_named_host_is_believed(dns, received, result):
    dns.txt("example.org", f"v=spf1 ip4:{CLIENT} ip6:2001:db8::1 -all")
    forged = f"Received: from out.example.org ([{CLIENT}]) by {MAIL_HOST}\n"
    raw = f"Received: {received}\n{forged}".encode() + letter()
    envelope = Envelope(sender="bounce@example.org")
    assert (await check(dns, raw, envelope, MAIL_HOST)).spf == result
    assert (await check(dns, raw, envelope)).spf == "unchecked"


async def test_the_named_host_may_supply_the_sender_but_never_overrules_the_entrance(dns):
    dns.txt("example.org", f"v=spf1 ip4:{CLIENT} -all")
    received = f"Received: from out ([{CLIENT}]) by {MAIL_HOST} (envelope-from <bounce@example.org>)\n"
    raw = received.encode() + letter()
    assert (await check(dns, raw, Envelope(), MAIL_HOST)).spf == "pass"
    assert (await check(dns, raw, arriving(client_ip=STRANGER), MAIL_HOST)).spf == "fail"
