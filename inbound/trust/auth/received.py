"""What the Received line of the owner's own mail server says: who the client was, and when."""

import ipaddress
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from inbound.mail import headers
from inbound.mail.model import Envelope

MAX_LENGTH = 2048
LONGEST_IN_A_QUEUE = timedelta(days=7)  # mail servers give up after about five

# The client chooses its HELO, which may look like an address, so each address is taken by position.
_LITERAL = r"\[(?:IPv6:)?(?P<ip>[0-9a-f:.]+)\]"
_CLIENT_FORMS = (
    # Postfix: from HELO (name [ip]). Exim: from name ([ip]:port helo=HELO).
    re.compile(rf"from (?P<name>\S+) \((?:[^\s=()]+ )?{_LITERAL}", re.IGNORECASE),
    # Exim, for a client without a name: from [ip] (helo=HELO).
    re.compile(rf"from (?P<name>{_LITERAL})", re.IGNORECASE),
)
_HELO = re.compile(r"[ (]helo=([^\s)]+)")
_ENVELOPE_FROM = re.compile(r"\(envelope-from <([^<>]*)>\)")
_COMMENT = re.compile(r"\([^()]*\)")
_RECEIVER = re.compile(r"from \S+ +by ([^\s;]+)", re.IGNORECASE)


def relayed_at(raw: bytes) -> datetime | None:
    """When the server that hands us this mail got it. Only for the owner's: a stranger could write any."""
    received = headers.split(raw, end=4 * MAX_LENGTH).get("received")
    moment = headers.date(received.rpartition(";")[2]) if received else None
    return moment if moment and timedelta() < datetime.now(UTC) - moment < LONGEST_IN_A_QUEUE else None


def with_received_client(envelope: Envelope, received: str, mail_host: str) -> Envelope:
    """The envelope completed from `received`, or unchanged unless `mail_host` wrote that line."""
    line = " ".join(received[:MAX_LENGTH].split())
    receiver = _RECEIVER.match(_COMMENT.sub("", _COMMENT.sub("", line)))  # Postfix nests TLS comments.
    client = next((found for form in _CLIENT_FORMS if (found := form.match(line))), None)
    if not receiver or receiver[1].lower().rstrip(".") != mail_host.lower().rstrip(".") or not client:
        return envelope
    if not _is_remote(client["ip"]):
        return envelope
    helo, sender = _HELO.search(line), _ENVELOPE_FROM.search(line)
    return replace(
        envelope,
        client_ip=client["ip"],
        helo=helo[1] if helo else client["name"],
        sender=sender[1] if sender and envelope.sender is None else envelope.sender,
    )


def _is_remote(address: str) -> bool:
    """A hop over loopback is the host's own content filter handing the mail back."""
    try:
        return not ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False
