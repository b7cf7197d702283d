"""DKIM (RFC 6376, 8301, 8463): dkimpy verifies each signature, on input bounded here first."""

import asyncio
import base64
import binascii
import re
from collections.abc import Sequence
from datetime import datetime

import dkim
import structlog
from dkim.util import InvalidTagValueList, parse_tag_value

from inbound.errors import describe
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
ED25519_SIGNATURE_BYTES = 64
CLOCK_SLACK_SECONDS = 10 * 3600  # as dkimpy allows

_NUMBER = re.compile(rb"\d{1,76}")
_MALFORMED = (dkim.DKIMException, InvalidTagValueList, binascii.Error)
_BEST_FIRST: tuple[Result, ...] = ("pass", "temperror", "fail", "policy", "permerror")

Field = tuple[bytes, bytes]
Tags = dict[bytes, bytes]

log = structlog.get_logger()


class _Unusable(Exception):
    """The signature or its key is malformed, expired or past a limit."""


async def check_dkim(message: RawMessage, lookups: Lookups, received_at: datetime) -> list[Check]:
    """One check for each signature, from the top. Expiry is judged as of `received_at`."""
    if not message.header.all("dkim-signature"):
        return []
    if message.header.body_start > MAX_HEAD_BYTES or len(message.header.fields) > MAX_FIELDS:
        return [Check("permerror")]
    fields, body = message.fields(), Body(message.body())
    signatures = [field for field in fields if field[0].lower() == b"dkim-signature"][:MAX_SIGNATURES]
    return await asyncio.gather(*(_check(each, fields, body, lookups, received_at) for each in signatures))


def overall_result(checks: Sequence[Check]) -> Result:
    return min((check.result for check in checks), key=_BEST_FIRST.index, default="none")


async def _check(
    signature: Field, fields: list[Field], body: Body, lookups: Lookups, received_at: datetime
) -> Check:
    domain = None
    try:
        tags = _signature_tags(signature[1], received_at)
        domain = ascii_domain(tags[b"d"].decode(errors="replace"))
        names = _items(tags[b"h"])
        if domain is None or b"from" not in names or len(names) > MAX_SIGNED_FIELDS:
            raise _Unusable
        if tags[b"a"] == b"rsa-sha1":
            return Check("policy", domain)
        selector = tags[b"s"].decode(errors="replace")
        key = _key_for(tags, await lookups.records(f"{selector}._domainkey.{domain}", "TXT"))
        verifier = dkim.DKIM(minkey=MIN_RSA_BITS)
        verifier.headers = [field for field in fields if field[0].lower().rstrip() in names]
        # Without bh=, dkimpy leaves the body to us.
        header_tags = {tag: value for tag, value in tags.items() if tag != b"bh"}
        if not verifier.verify_sig(header_tags, names, signature, lambda *_, **__: key):
            return Check("fail", domain)
        return Check(_check_body(tags, body), domain)
    except (_Unusable, *_MALFORMED):
        return Check("permerror", domain)
    except DnsOutage:
        return Check("temperror", domain)
    except Exception as error:  # our fault or dkimpy's, and no verdict on the sender
        log.error("dkim.failed", error=describe(error))
        return Check("temperror", domain)


def _signature_tags(value: bytes, received_at: datetime) -> Tags:
    """Also checks what dkimpy would trip over, and the expiry, which it would judge by the present time."""
    if len(value) > MAX_SIGNATURE_BYTES or _LONG_WHITESPACE.search(value):
        raise _Unusable
    tags: Tags = parse_tag_value(value)
    if not all(_NUMBER.fullmatch(tags.get(name, b"0")) for name in (b"t", b"x", b"l")):
        raise _Unusable
    if b"i" in tags and b"@" not in tags[b"i"][: -len(tags.get(b"d", b""))]:
        raise _Unusable
    dkim.validate_signature_fields({name: value for name, value in tags.items() if name != b"x"})
    earliest = max(received_at.timestamp() - CLOCK_SLACK_SECONDS, int(tags.get(b"t", 0)))
    if b"x" in tags and int(tags[b"x"]) < earliest:
        raise _Unusable
    if tags[b"a"].startswith(b"ed25519") and len(base64.b64decode(tags[b"b"])) != ED25519_SIGNATURE_BYTES:
        raise _Unusable
    return tags


def _key_for(tags: Tags, records: list[str]) -> bytes:
    """The published key's record, if that key may vouch for this signature."""
    record = next((record for record in records if "p=" in record.replace(" ", "")), None)
    if record is None or len(record) > MAX_KEY_RECORD_LENGTH:
        raise _Unusable
    key_tags = parse_tag_value(record.encode())
    identity_domain = tags.get(b"i", tags[b"d"]).rpartition(b"@")[2]
    if (
        not key_tags.get(b"p")
        or b"sha256" not in _items(key_tags.get(b"h", b"sha256"))
        or not {b"*", b"email"}.intersection(_items(key_tags.pop(b"s", b"*")))
        or (b"s" in _items(key_tags.get(b"t", b"")) and identity_domain.lower() != tags[b"d"].lower())
    ):
        raise _Unusable
    # Written out again without s=, where dkimpy understands no list.
    key = b";".join(b"=".join(tag) for tag in key_tags.items())
    try:
        public_key, _, kind, _ = dkim.evaluate_pk(tags[b"s"], key)
    except (IndexError, AssertionError):  # how its ASN.1 reader meets a garbled key
        raise _Unusable from None
    costly = kind == b"rsa" and public_key["publicExponent"].bit_length() > MAX_RSA_EXPONENT_BITS
    if costly or not tags[b"a"].startswith(kind):
        raise _Unusable
    return key


def _check_body(tags: Tags, body: Body) -> Result:
    hashed = body.relaxed if tags.get(b"c", b"").endswith(b"/relaxed") else body.simple
    if hashed is None:
        return "permerror"
    if int(tags.get(b"l", hashed.length)) < hashed.length:
        return "policy"  # Anybody could have written the rest.
    return "pass" if hashed.digest == base64.b64decode(tags[b"bh"]) else "fail"


def _items(value: bytes) -> list[bytes]:
    return [item.strip() for item in value.lower().split(b":")]
