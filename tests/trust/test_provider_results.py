import pytest

from inbound.mail.model import Envelope
from inbound.trust.auth.authenticate import authenticate
from tests.support.authentication import arriving, letter

OUTLOOK = (
    "spf=pass (sender IP is 192.0.2.10)\r\n smtp.mailfrom=example.org; dkim=pass (signature was verified)\r\n"
    " header.d=example.org;dmarc=pass action=none header.from=example.org;compauth=pass reason=100"
)
PROTON = (
    "mail.protonmail.ch; dkim=pass (Good 2048 bit rsa-sha256 signature) header.d=example.org",
    "mail.protonmail.ch; dmarc=pass (p=reject dis=none) header.from=example.org",
    "mail.protonmail.ch; spf=softfail smtp.mailfrom=example.org",
)
FAILED = "spf=fail; dkim=none; dmarc=fail action=oreject header.from=example.org"
UNCHECKED = ("unchecked",) * 3


def with_results(*values):
    return "".join(f"Authentication-Results: {value}\r\n" for value in values).encode() + letter()


@pytest.mark.parametrize(
    ("provider", "values", "expected"),
    [
        ("outlook", [OUTLOOK], ("pass",) * 3),
        ("outlook", [f"mx.microsoft.com 1; {OUTLOOK}"], ("pass",) * 3),
        ("outlook", [OUTLOOK.replace("dmarc=pass", "dmarc=bestguesspass")], ("pass", "pass", "none")),
        ("proton", PROTON, ("softfail", "pass", "pass")),
        ("mx.example.net", [f"MX.example.net; {OUTLOOK}"], ("pass",) * 3),
        (None, [OUTLOOK], UNCHECKED),
        ("proton", [OUTLOOK, *PROTON], UNCHECKED),
        ("mx.example.net", [f"mx.example.net.forger.example; {OUTLOOK}"], UNCHECKED),
        ("outlook", [FAILED, OUTLOOK], ("fail", "none", "fail")),
        ("outlook", ["spf=none", OUTLOOK], UNCHECKED),
        ("outlook", [OUTLOOK.replace("from=example.org;c", "from=forger.example;c")], UNCHECKED),
        ("outlook", ['spf=none (a; dmarc=pass) smtp.mailfrom="b; dmarc=pass "@forger.example'], UNCHECKED),
        ("outlook", [f"spf=none smtp.mailfrom=a; dmarc=pass; {FAILED}"], UNCHECKED),
    ],
)
async def test_only_the_named_providers_topmost_results_are_believed(provider, values, expected):
    found = await authenticate(with_results(*values), Envelope(), None, None, provider)
    assert (found.spf, found.dkim, found.dmarc) == expected


async def test_mail_that_came_by_another_way_may_have_forged_them():
    assert (await authenticate(with_results(OUTLOOK), arriving(), None, None, "outlook")).dmarc == "unchecked"


@pytest.mark.parametrize(
    ("gate", "value", "verdict"), [("allowlist", OUTLOOK, "accepted"), ("open", FAILED, "held")]
)
async def test_the_gate_goes_by_them(pipeline, cli, gate, value, verdict):
    await cli("senders", "allow", "@example.org")
    pipeline.configure(gate=gate, trusted_provider="outlook")
    await pipeline.deliver(with_results(value))
    assert await pipeline.value("SELECT verdict FROM newsletters") == verdict
