import base64

import dkim
import pytest
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicNumbers
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from dkim.canonicalization import Relaxed, Simple
from hypothesis import given, settings
from hypothesis import strategies as st

from inbound.trust.auth.dkim import MAX_SIGNATURES
from inbound.trust.auth.dkim_body import Body
from tests.support.authentication import check, letter
from tests.support.signing import Signer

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
