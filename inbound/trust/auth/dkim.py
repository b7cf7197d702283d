"""DKIM (RFC 6376, 8301, 8463): dkimpy verifies each signature, on input bounded here first."""

import asyncio
import base64
import re
from collections.abc import Sequence

import dkim
from dkim.util import parse_tag_value

from inbound.trust.auth.dkim_body import Body
from inbound.trust.auth.domains import ascii_domain
from inbound.trust.auth.message import RawMessage
from inbound.trust.auth.resolver import DnsOutage, Lookups
from inbound.trust.model import Check, Result

MAX_SIGNATURES = 10
# dkimpy is quadratic in each of these.
MAX_HEAD_BYTES = 128 * 1024
MAX_FIELDS = 1000
MAX_SIGNATURE_BYTES = 8192
MAX_SIGNED_FIELDS = 128
_LONG_WHITESPACE = re.compile(rb"\s{100}")
# The sender chooses the key, and with it the cost of the arithmetic.
MAX_KEY_RECORD_LENGTH = 2048
MAX_RSA_EXPONENT_BITS = 64
MIN_RSA_BITS = 1024

_BEST_FIRST: tuple[Result, ...] = ("pass", "temperror", "fail", "policy", "permerror")

Field = tuple[bytes, bytes]
Tags = dict[bytes, bytes]


async def check_dkim(message: RawMessage, lookups: Lookups) -> list[Check]:
    """One check for each signature, from the top."""
    if b"\ndkim-signature:" not in message.head.lower():
        return []
    if len(message.head) > MAX_HEAD_BYTES or len(fields := message.fields()) > MAX_FIELDS:
        return [Check("permerror")]
    signatures = [field for field in fields if field[0].lower() == b"dkim-signature"][:MAX_SIGNATURES]
    body = Body(message.body())
    return await asyncio.gather(*(_check(signature, fields, body, lookups) for signature in signatures))


def overall_result(checks: Sequence[Check]) -> Result:
    return min((check.result for check in checks), key=_BEST_FIRST.index, default="none")


async def _check(signature: Field, fields: list[Field], body: Body, lookups: Lookups) -> Check:
    if len(signature[1]) > MAX_SIGNATURE_BYTES or _LONG_WHITESPACE.search(signature[1]):
        return Check("permerror")
    domain = None
    try:
        tags = parse_tag_value(signature[1])
        dkim.validate_signature_fields(tags)
        domain = ascii_domain(tags[b"d"].decode())
        names = _items(tags[b"h"])
        if domain is None or b"from" not in names or len(names) > MAX_SIGNED_FIELDS:
            return Check("permerror", domain)
        if tags[b"a"] == b"rsa-sha1":
            return Check("policy", domain)
        records = await lookups.records(f"{tags[b's'].decode()}._domainkey.{domain}", "TXT")
        verifier = _verifier(records, tags)
        if verifier is None:
            return Check("permerror", domain)
        verifier.headers = [field for field in fields if field[0].lower().rstrip() in names]
        # Without bh=, dkimpy leaves the body to us.
        header_tags = {tag: value for tag, value in tags.items() if tag != b"bh"}
        if not verifier.verify_sig_process(header_tags, names, signature, None):
            return Check("fail", domain)
        return Check(_check_body(tags, body), domain)
    except DnsOutage:
        return Check("temperror", domain)
    except Exception:  # On malformed input dkimpy also raises IndexError, KeyError, AssertionError and more.
        return Check("permerror", domain)


def _verifier(records: list[str], tags: Tags) -> dkim.DKIM | None:
    """A verifier that holds the published key, if that key may vouch for this signature."""
    record = next((record for record in records if "p=" in record.replace(" ", "")), None)
    if record is None or len(record) > MAX_KEY_RECORD_LENGTH:
        return None
    key_tags = parse_tag_value(record.encode())
    identity_domain = tags.get(b"i", tags[b"d"]).rpartition(b"@")[2]
    if (
        b"sha256" not in _items(key_tags.get(b"h", b"sha256"))
        or not {b"*", b"email"}.intersection(_items(key_tags.pop(b"s", b"*")))
        or (b"s" in _items(key_tags.get(b"t", b"")) and identity_domain.lower() != tags[b"d"].lower())
    ):
        return None
    verifier = dkim.DKIM(minkey=MIN_RSA_BITS)
    # Written out again without s=, where dkimpy understands no list.
    key = b";".join(b"=".join(tag) for tag in key_tags.items())
    verifier.pk, verifier.keysize, verifier.ktag, _ = dkim.evaluate_pk(tags[b"s"], key)
    if verifier.ktag == b"rsa" and verifier.pk["publicExponent"].bit_length() > MAX_RSA_EXPONENT_BITS:
        return None
    return verifier if tags[b"a"].startswith(verifier.ktag) else None


def _check_body(tags: Tags, body: Body) -> Result:
    hashed = body.relaxed if tags.get(b"c", b"").endswith(b"/relaxed") else body.simple
    if hashed is None:
        return "permerror"
    if int(tags.get(b"l", hashed.length)) < hashed.length:
        return "policy"  # Anybody could have written the rest.
    return "pass" if hashed.digest == base64.b64decode(tags[b"bh"]) else "fail"


def _items(value: bytes) -> list[bytes]:
    return [item.strip() for item in value.lower().split(b":")]
