"""Alias services put their own address in From. This finds the sender that they name instead."""

import re
from dataclasses import replace

from inbound.mail import headers
from inbound.mail.model import Address, Mail

_SENDER_FIELDS = (
    "x-simplelogin-original-from",  # and Proton Pass
    "x-anonaddy-original-from-header",
    "x-anonaddy-original-sender",
    "x-addy-original-sender",
    "duck-original-from",
)
_ICLOUD_SENDER = re.compile(r"(?:^|;)\s*s=([^;\s]+@[^;\s]+)")
# Where no field names the sender, the name or the address spells it out.
_IN_NAME = re.compile(
    r"(?P<name>.*?)[ (<'\"-]*(?P<local>[\w.+=-]+)(?:@| at |\(a\))(?P<domain>[\w-]+(?:\.[\w-]+)+)[)>'\" ]*"
    r"(?P<relay>\[via Relay\])?"
)
_IN_ADDRESS = (
    re.compile(r"(?P<local>.+)_at_(?P<domain>[\w-]+(?:\.[\w-]+)+)_[^@]+@duck\.com"),
    re.compile(r"[^+]+\+(?P<local>.+)=(?P<domain>[\w.-]+)@(?:[\w-]+\.)?(?:anonaddy\.(?:com|me)|addy\.io)"),
    re.compile(r"(?P<local>.+)_at_(?P<domain>[\w-]+?_[\w-]+?)(?:_(?=[a-z]*\d)\w{8,}){1,2}@icloud\.com"),
    re.compile(
        r"(?P<local>.+)_at_(?P<domain>[\w-]+?_[\w-]+?)(?:_(?=[a-z]*\d)\w{8,}){1,2}@privaterelay\.appleid\.com"
    ),
    re.compile(r"(?P<local>.+)_at_(?P<domain>[\w-]+_[\w-]+)_[a-z]+@(?:simplelogin\.\w+|passmail\.\w+)"),
)
_SERVICES = re.compile(
    r"@(?:[\w-]+\.)?(?:simplelogin\.\w+|slmails?\.\w+|aleeas\.com|passmail\.\w+|passinbox\.com|anonaddy\.\w+"
    r"|addy\.io|mozmail\.com|relay\.firefox\.com|duck\.com)$"
)


def unwrap_alias(mail: Mail, header: headers.Header) -> Mail:
    """Anyone can write these fields, so the result counts as a forward: nothing vouches for its sender."""
    if mail.sender is None:
        return mail
    shown = mail.sender
    in_name = _IN_NAME.fullmatch((shown.name or "")[:300])
    stated = next(filter(None, (headers.mailbox(header.get(name)) for name in _SENDER_FIELDS)), None)
    if stated:
        address = stated.address
    elif hidden := _ICLOUD_SENDER.search(header.get("x-icloud-hme")):
        address = hidden[1]
    elif in_name and (
        in_name["relay"] or _SERVICES.search(shown.address) or header.get("x-simplelogin-type")
    ):
        address = f"{in_name['local']}@{in_name['domain']}"
    elif spelled := next(filter(None, (shape.fullmatch(shown.address) for shape in _IN_ADDRESS)), None):
        address = f"{spelled['local']}@{spelled['domain'].replace('_', '.')}"
    else:
        return mail
    original = headers.split_mailbox(address)
    if original is None or original.address == shown.address:
        return mail
    name = (stated and stated.name) or (in_name["name"].strip(' "') if in_name else shown.name)
    return replace(mail, sender=Address(name or None, original.address), forwarded=True)
