"""Keeping the reader's own address out of what leaves the library."""

import re
from collections.abc import Sequence

from inbound.mail.model import Mail
from inbound.urls.shareable import shareable_text

STAND_IN = "[your address]"
MAX_ADDRESSES = 20


def reader_addresses(mail: Mail) -> list[str]:
    found = dict.fromkeys(address.lower() for address in (mail.recipient, *mail.reader_addresses) if address)
    if mail.bulk and mail.sender:  # some write to themselves, with their readers in Bcc
        found.pop(mail.sender.address, None)
    return [address for address in found if "@" in address][:MAX_ADDRESSES]


def shareable_words(text: str | None, addresses: Sequence[str]) -> str | None:
    """Without the reader's addresses, and without the secrets and subscriber ids in links."""
    return without_reader(text and shareable_text(text), addresses)


def without_reader(text: str | None, addresses: Sequence[str]) -> str | None:
    if text and "@" in text:
        for address in addresses:
            if address in text.lower():
                text = re.sub(
                    rf"(?<![\w.+-]){re.escape(address)}(?![\w-])", STAND_IN, text, flags=re.IGNORECASE
                )
    return text
