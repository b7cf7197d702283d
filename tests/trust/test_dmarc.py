import pytest

from inbound.trust.gate import judge
from inbound.trust.model import Judgement
from tests.support.authentication import CLIENT, arriving, check, letter
from tests.support.signing import Signer


@pytest.mark.parametrize(
    ("author", "voucher", "mode", "result"),
    [
        ("example.org", "example.org", "s", "pass"),
        ("news.example.org", "mail.example.org", "r", "pass"),
        ("news.example.org", "example.org", "s", "fail"),
        ("example.org", "esp.example", "r", "fail"),
        ("news.garden.co.uk", "garden.co.uk", "r", "pass"),
        ("garden.co.uk", "forger.co.uk", "r", "fail"),
        ("garden.github.io", "forger.github.io", "r", "fail"),
    ],
)
async def test_alignment(dns, author, voucher, mode, result):
    dns.txt(f"_dmarc.{author}", f"v=DMARC1; p=reject; adkim={mode}; aspf={mode}")
    dns.txt(voucher, f"v=spf1 ip4:{CLIENT} -all")
    raw = letter(f"notes@{author}")
    signed = Signer(voucher, "ed25519-sha256").publish(dns).sign(raw)
    by_spf = await check(dns, raw, arriving(f"bounce@{voucher}"))
    by_dkim = await check(dns, signed, arriving("bounce@elsewhere.example"))
    assert (by_spf.spf, by_spf.dmarc) == (by_dkim.dkim, by_dkim.dmarc) == ("pass", result)


@pytest.mark.parametrize(
    ("records", "author", "expected"),
    [
        (["v=DMARC1; p=none; sp=reject"], "example.org", ("fail", "none")),
        (["v=DMARC1; p=none; sp=reject"], "news.example.org", ("fail", "reject")),
        (["v=DMARC1;P=Quarantine;", "unrelated"], "a.b.example.org", ("fail", "quarantine")),
        (["v=DMARC1; p=typo; rua=mailto:r@example.org"], "example.org", ("fail", "none")),
        (["v=DMARC1; p=typo"], "example.org", ("none", None)),
        (["v=DMARC1; p=none", "v=DMARC1; p=reject"], "example.org", ("none", None)),
        ([], "example.org", ("none", None)),
        (["v=DMARC1; p=reject; t=y"], "example.org", ("fail", "none")),
        (["v=DMARC1; p=reject; t=n"], "example.org", ("fail", "reject")),
        (["v=DMARC1; p=none; sp=quarantine; np=reject"], "absent.example.org", ("fail", "reject")),
        (["v=DMARC1; p=none; sp=quarantine; np=reject"], "present.example.org", ("fail", "quarantine")),
        (["v=DMARC1; p=none; np=reject"], "example.org", ("fail", "none")),
    ],
)
async def test_policy(dns, records, author, expected):
    dns.txt("present.example.org", "a name without an address")
    for record in records:
        dns.txt("_dmarc.example.org", record)
    found = await check(dns, letter(f"notes@{author}"), arriving())
    assert (found.dmarc, found.policy) == expected


@pytest.mark.parametrize("publisher", ["mail.example.org", "example.org", "org"])
async def test_the_record_is_found_by_walking_up_in_eight_look_ups_at_most(dns, publisher):
    dns.txt(f"_dmarc.{publisher}", "v=DMARC1; p=none; sp=reject")
    found = await check(dns, letter(f"notes@{'a.' * 20}mail.example.org"), arriving())
    assert (found.dmarc, found.policy) == ("fail", "reject")
    assert len([name for name, _ in dns.queries if name.startswith("_dmarc.")]) <= 8


@pytest.mark.parametrize(
    ("publisher", "psd", "voucher", "result"),
    [
        ("host.example", "y", "forger.host.example", "fail"),
        ("host.example", "y", "mail.garden.host.example", "pass"),
        ("garden.host.example", "n", "forger.host.example", "fail"),
        ("host.example", "u", "other.host.example", "pass"),
    ],
)
async def test_a_domain_can_declare_where_its_organisations_part(dns, publisher, psd, voucher, result):
    dns.txt(f"_dmarc.{publisher}", f"v=DMARC1; p=reject; psd={psd}")
    dns.txt(voucher, f"v=spf1 ip4:{CLIENT} -all")
    assert (await check(dns, letter("notes@garden.host.example"), arriving(f"b@{voucher}"))).dmarc == result


@pytest.mark.parametrize("author", ["notes@bücher.example", "notes@XN--BCHER-KVA.example."])
async def test_no_spelling_of_a_domain_escapes_its_policy(dns, author):
    dns.txt("_dmarc.xn--bcher-kva.example", "v=DMARC1; p=reject")
    assert (await check(dns, letter(author), arriving())).dmarc == "fail"


async def test_unknown_is_neither_pass_nor_fail(dns):
    dns.txt("_dmarc.example.org", "v=DMARC1; p=reject")
    claim = b"Authentication-Results: mx.example.net; spf=pass; dkim=pass; dmarc=pass\r\n"
    found = await check(dns, claim + letter())
    assert (found.spf, found.dkim, found.dmarc) == ("unchecked", "none", "unchecked")


async def test_an_unreachable_key_of_the_author_leaves_the_result_open(dns):
    dns.txt("_dmarc.example.org", "v=DMARC1; p=reject")
    dns.fail("_domainkey.example.org")
    assert (await check(dns, Signer("example.org").sign(letter()), arriving())).dmarc == "temperror"


async def test_a_forger_gains_nothing_by_stalling_his_own_dns(dns):
    dns.txt("_dmarc.example.org", "v=DMARC1; p=reject")
    dns.stall("forger.example")
    raw = Signer("forger.example").sign(letter())
    found = await check(dns, raw, arriving("bounce@forger.example"), deadline=1)
    assert (found.spf, found.dkim, found.dmarc) == ("temperror", "temperror", "fail")


@pytest.mark.parametrize("extra", [b"From: boss@bank.example\r\n", b" FROM : boss@bank.example\r\n"])
async def test_two_from_headers_cannot_pass(dns, extra):
    dns.txt("_dmarc.example.org", "v=DMARC1; p=none")
    dns.txt("example.org", f"v=spf1 ip4:{CLIENT} -all")
    raw = Signer("example.org").publish(dns).sign(letter())
    assert (await check(dns, raw, arriving())).dmarc == "pass"
    found = await check(dns, extra + raw, arriving())
    assert (found.dmarc, found.from_address) == ("permerror", None)


@pytest.mark.parametrize(
    ("header", "result", "verdict"),
    [
        (b"", "none", "flagged"),
        (b"From:\r\n", "permerror", "held"),
        (b"From: Your bank\r\n", "permerror", "held"),
        (b"From: a@example.org, boss@bank.example\r\n", "permerror", "held"),
    ],
)
async def test_a_missing_from_is_flagged_and_an_unclear_one_held(dns, header, result, verdict):
    found = await check(dns, header + b"Subject: Beans\r\n\r\nFrom: the garden\r\n", arriving())
    facts = {"allowed": False, "imported": False, "last_attempt": False}
    assert (found.dmarc, judge(found, Judgement(), gate="open", **facts).verdict) == (result, verdict)
    assert judge(found, Judgement(), gate="allowlist", **facts).verdict == "held"
