"""A small mail, and authentication of it against a DnsServer."""

from inbound.mail.model import Envelope
from inbound.trust.auth.authenticate import authenticate
from inbound.trust.auth.resolver import Resolver

CLIENT = "192.0.2.10"


def letter(sender="Garden Notes <notes@example.org>", body="Sow  beans \r\n\tin May.\r\n"):
    return f"From: {sender}\r\nTo: reader@example.net\r\nSubject: Beans,\r\n  again\r\n\r\n{body}".encode()


def arriving(sender="bounce@example.org", client_ip=CLIENT):
    return Envelope(sender=sender, client_ip=client_ip, helo="out.example.org")


async def check(dns, raw, envelope=None, mail_host=None, deadline=5.0):
    return await authenticate(raw, envelope or Envelope(), Resolver([dns.address], deadline), mail_host)
