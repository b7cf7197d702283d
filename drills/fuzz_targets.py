"""The properties of each parser. A check takes any bytes, and raises if a property does not hold."""

import asyncio
import codecs
import re
from contextlib import suppress
from dataclasses import asdict
from itertools import pairwise
from random import Random

from inbound.errors import PermanentFailure
from inbound.intake.archives.mbox import split_mbox
from inbound.intake.fingerprint import fingerprint
from inbound.mail.model import Envelope
from inbound.process.reading import read
from inbound.trust.auth.authenticate import authenticate
from inbound.urls.resolve import resolve

_SEPARATOR = b"From a@b.example Fri Jan  1 09:00:00 2027\n"
_HEAD = b"From: a@b.example\nSubject: One\n"
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def check_fingerprint(data: bytes) -> None:
    fingerprint(data)
    mail = _HEAD + data.replace(b"\r", b"")
    identity = fingerprint(mail)
    in_transit = {
        "CRLF": mail.replace(b"\n", b"\r\n"),
        "a relay's header": b"Received: from a\n\tby b\n" + mail,
        "a pipe's first line": _SEPARATOR + mail,
        "a byte-order mark": codecs.BOM_UTF8 + mail,
        "final blank lines": mail + b"\n\n",
        "refolding": mail.replace(b"Subject: ", b"SUBJECT:\n\t", 1),
    }
    for change, changed in in_transit.items():
        assert fingerprint(changed) == identity, f"{change} changes the fingerprint"
    head, _, body = mail.partition(b"\n\n")
    head, cut = head.rstrip(b"\n") + b"\n\n", len(body) // 2
    whole = fingerprint(head + body)
    assert fingerprint(head + body.replace(b"\nFrom ", b"\n>From ")) == whole, "mbox quoting counts"
    assert fingerprint(head + body[:cut] + b"x" + body[cut:]) != whole, "the body does not count"


def check_redirects(data: bytes) -> None:
    if target := resolve(data.decode(errors="replace")):
        assert re.fullmatch(r"https?://[!-~][ -~]*", target.url), "not a plain http(s) URL"
        assert resolve(target.url) == target, "normalising is not idempotent"


def check_extraction(data: bytes) -> None:
    _check_storable(asdict(asyncio.run(authenticate(data, Envelope(), None, None))))
    for parser in ("html5lib", "lexbor"):
        with suppress(PermanentFailure):
            reading = read(data, parser, with_text=True)
            links = reading.contents.links
            _check_storable(asdict(reading))
            assert len({link.url_hash for link in links}) == len(links), "one page is two links"
            assert all(re.match("https?://|$", link.url) for link in links), "a link is not http(s)"


def _check_storable(value: object) -> None:
    if isinstance(value, str):
        assert not _UNSTORABLE.search(value), "a NUL or a lone surrogate"
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            _check_storable(item)


def check_mbox(data: bytes) -> None:
    random = Random(data)

    def split(mbox: bytes) -> list[bytes]:
        cuts = sorted(random.choices(range(len(mbox)), k=20))
        return list(split_mbox((mbox[a:b] for a, b in pairwise([0, *cuts, len(mbox)])), len(mbox)))

    unescaped = _SEPARATOR + _HEAD + data
    assert split(unescaped) == list(split_mbox([unescaped], len(unescaped))), "the size of blocks matters"
    cut = random.randint(0, len(data))
    mails = [_HEAD + part + b"\n" for part in (data[:cut], data[cut:], data)]
    mboxrd = b"".join(_SEPARATOR + re.sub(rb"\n(?=>*+From )", b"\n>", mail) + b"\n" for mail in mails)
    assert split(mboxrd) == mails, "a message does not come back as it was written"
