import base64
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from unittest.mock import Mock

import dkim
import pytest
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicNumbers
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from dkim.canonicalization import Relaxed, Simple
from hypothesis import given, settings
from hypothesis import strategies as st

from inbound.mail.model import Envelope
from inbound.trust.auth.dkim import MAX_SIGNATURES
from inbound.trust.auth.dkim_body import Body
from tests.support.authentication import check, letter
from tests.support.signing import Signer
from tests.support.smtp import talking

PIPE_LINE = b"From bounce@example.org Fri Jan  1 09:00:00 2027\nReturn-path: <bounce@example.org>\n"


@pytest.fixture
def signer(dns):
    return Signer("example.org").publish(dns)


@pytest.mark.parametrize("algorithm", ["rsa-sha256", "ed25519-sha256"])
@pytest.mark.parametrize("canonicalisation", ["relaxed/relaxed", "simple/simple", "relaxed/simple"])
async def test_a_signature_survives_pipes_but_no_edit(dns, algorithm, canonicalisation):
    raw = Signer("example.org", algorithm).publish(dns).sign(letter(), canonicalisation)
    for delivered in (raw, PIPE_LINE + raw.replace(b"\r\n", b"\n") + b"\n", b"\xef\xbb\xbf" + raw):
        assert (await check(dns, delivered)).dkim == "pass"
    for edited in (raw.replace(b"May", b"June"), raw.replace(b"Beans", b"Peas"), raw + b"More"):
        assert (await check(dns, edited)).dkim == "fail"


async def test_every_signature_is_checked_up_to_the_limit(dns, signer):
    stray = Signer("relay.example", "ed25519-sha256").sign(letter()).removesuffix(letter())
    raw = signer.sign(letter())
    assert (await check(dns, stray * (MAX_SIGNATURES - 1) + raw)).dkim == "pass"
    assert (await check(dns, stray * MAX_SIGNATURES + raw)).dkim == "permerror"


async def test_a_length_tag_vouches_only_for_a_whole_body(dns, signer):
    raw = signer.sign(letter(), length=True)
    assert (await check(dns, raw)).dkim == "pass"
    assert (await check(dns, raw + b"https://forged.example/\r\n")).dkim == "policy"


async def test_sha1_vouches_for_nothing(dns):
    assert (await check(dns, Signer("example.org", "rsa-sha1").publish(dns).sign(letter()))).dkim == "policy"


async def test_unsigned_mail(dns):
    assert (await check(dns, letter())).dkim == "none"


@pytest.mark.parametrize(
    ("tags", "result"),
    [
        ("h=sha1:sha256; s=email:other; t=s", "pass"),
        ("h=sha1", "permerror"),
        ("s=other", "permerror"),
        ("n=" + "x" * 2000, "permerror"),
    ],
    ids=["lists", "other hash", "other service", "oversized"],
)
async def test_a_key_is_used_only_as_its_record_allows(dns, tags, result):
    signer = Signer("example.org")
    dns.txt(signer.key_name, f"{signer.key_record}; {tags}")
    assert (await check(dns, signer.sign(letter()))).dkim == result


def costly_key():
    key = RSAPublicNumbers(2**2000 + 1, 2**2047 + 1).public_key()
    return "p=" + base64.b64encode(key.public_bytes(Encoding.DER, PublicFormat.PKCS1)).decode()


@pytest.mark.parametrize("record", ["v=DKIM1; p=", "p=bm90IGEga2V5", "unrelated", costly_key()], ids=range(4))
async def test_a_revoked_garbled_or_costly_key_is_an_error(dns, record):
    signer = Signer("example.org")
    dns.txt(signer.key_name, record)
    assert (await check(dns, signer.sign(letter()))).dkim == "permerror"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"Sow ", b"Sow" + b" " * 2_000_000),
        (b"Sow ", b"Sow" + b" \t" * 1_000_000),
        (b"Beans,", b"Beans," + b"\r\n x" * 500_000),
        (b"To:", b"A: b\r\n" * 5_000 + b"To:"),
        (b" b=", b" b" + b"\r\n " * 2_000 + b"="),
        (b" h=", b" h=" + b"x:" * 2_000),
    ],
    ids=["spaces", "tabs", "folds", "fields", "blanks in the signature", "signed fields"],
)
async def test_input_on_which_dkimpy_is_quadratic_is_an_error(dns, signer, old, new):
    assert (await check(dns, signer.sign(letter()).replace(old, new, 1))).dkim == "permerror"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([b" ", b"\t", b"\r\n", b"a", b"\xff"]), max_size=14))
def test_body_hashes_equal_those_of_dkimpy(pieces):
    content = b"".join(pieces) + b"\r\n"
    sha256 = dkim.HASH_ALGORITHMS[b"rsa-sha256"]
    assert Body(content).relaxed.digest == sha256(Relaxed.canonicalize_body(content)).digest()
    assert Body(content).simple.digest == sha256(Simple.canonicalize_body(content)).digest()


def signed_hours_ago(signer, hours, monkeypatch):
    """With an x= two hours on, as Mailgun writes it. dkimpy has no option for that."""
    signed_at, write = int(time.time() - hours * 3600), dkim.DKIM.gen_header

    def with_expiry(self, fields, *rest, **options):
        others = [field for field in fields if field[0] != b"t"]
        times = [(b"t", b"%d" % signed_at), (b"x", b"%d" % (signed_at + 7200))]
        return write(self, [*others[:-1], *times, others[-1]], *rest, **options)

    monkeypatch.setattr(dkim.DKIM, "gen_header", with_expiry)
    return signer.sign(letter())


@pytest.mark.parametrize(("received_hours_ago", "result"), [(29, "pass"), (1, "permerror")])
async def test_expiry_is_judged_at_first_receipt(dns, signer, monkeypatch, received_hours_ago, result):
    raw = signed_hours_ago(signer, 30, monkeypatch)
    envelope = Envelope(received_at=datetime.now(UTC) - timedelta(hours=received_hours_ago))
    assert (await check(dns, raw, envelope)).dkim == result


@pytest.mark.parametrize(("entrance", "result"), [("http", "pass"), ("lmtp", "pass"), ("smtp", "permerror")])
async def test_only_the_owners_server_can_say_when_that_was(
    dns, signer, monkeypatch, pipeline, client, entrance, result
):
    then = format_datetime(datetime.now(UTC) - timedelta(hours=29))
    raw = f"Received: from a.example by mx.example.net;\r\n {then}\r\n".encode()
    raw += signed_hours_ago(signer, 30, monkeypatch)
    pipeline.configure(dns_servers=(dns.address,))
    if entrance == "http":
        headers = {"X-Ingest-Token": "test-ingest-token", "Content-Type": "message/rfc822"}
        await client.post("/api/ingest/email", content=raw, headers=headers)
    else:
        async with talking(pipeline, entrance) as sender:
            await sender.send(raw)
    await pipeline.attempt(1)
    assert await pipeline.value("SELECT dkim FROM newsletters") == result


@pytest.mark.parametrize("error", [AttributeError, TypeError, KeyError, ValueError, RuntimeError])
async def test_a_fault_in_dkimpy_is_no_verdict_on_the_sender(dns, signer, monkeypatch, error):
    raw = signer.sign(letter())
    monkeypatch.setattr(dkim.DKIM, "verify_sig", Mock(side_effect=error))
    assert (await check(dns, raw)).dkim == "temperror"


@pytest.mark.parametrize("algorithm", ["rsa-sha256", "ed25519-sha256"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"i=@", b"i="),
        (b"v=1;", b"v=1; l=;"),
        (b"v=1;", b"v=1; x=9e9;"),
        (b"c=relaxed", b"c=loose"),
        (b"h=from", b"h="),
    ],
)
async def test_a_forger_cannot_make_a_malformed_signature_pass_for_such_a_fault(dns, algorithm, old, new):
    raw = Signer("example.org", algorithm).publish(dns).sign(letter(), include_headers=[b"from"])
    assert old in raw
    assert (await check(dns, raw.replace(old, new, 1))).dkim in ("permerror", "fail")
