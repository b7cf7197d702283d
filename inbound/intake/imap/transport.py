"""Reaching an IMAP server, always over verified TLS. Every call blocks."""

import contextlib
import socket
import ssl

from imapclient import IMAPClient, SocketTimeout
from imapclient.exceptions import IMAPClientError

from inbound.errors import SetupError
from inbound.intake.imap.account import Account

_TIMEOUT = SocketTimeout(connect=10, read=30)


class Untrusted(SetupError):
    pass


class NotTls(SetupError):
    """The server answered, but not with a handshake."""


def connect(account: Account) -> IMAPClient:
    try:
        tls = ssl.create_default_context(cafile=account.ca_file, cadata=account.certificate)
    except OSError as error:
        name = "INBOUND_IMAP_CA_FILE" if account.origin == "settings" else account.ca_file
        raise SetupError(f"Cannot load {name}: {error.strerror}.") from None
    if account.ca_file or account.certificate:
        # The certificate named may be the server's own, made with less care than an authority's.
        tls.verify_flags = tls.verify_flags & ~ssl.VERIFY_X509_STRICT | ssl.VERIFY_X509_PARTIAL_CHAIN
    return _connect(account, tls)


def certificate_of(account: Account) -> bytes:
    """Whatever the server presents, in DER. Nothing is sent over this connection."""
    tls = ssl.create_default_context()
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    client = _connect(account, tls)
    try:
        return bytes(client.socket().getpeercert(binary_form=True))
    finally:
        hang_up(client)


def hang_up(client: IMAPClient) -> None:
    """Safe while another thread waits for the server, whose wait it ends."""
    with contextlib.suppress(OSError):
        # SSLSocket's own method drops TLS first, and that thread might then write in the clear.
        socket.socket.shutdown(client.socket(), socket.SHUT_RDWR)
    with contextlib.suppress(OSError):
        client.shutdown()


def _connect(account: Account, tls: ssl.SSLContext) -> IMAPClient:
    try:
        with contextlib.ExitStack() as on_failure:
            client = IMAPClient(*account.server, ssl=not account.starttls, ssl_context=tls, timeout=_TIMEOUT)
            on_failure.callback(hang_up, client)
            if account.starttls:
                _start_tls(client, tls)
            on_failure.pop_all()
    except ssl.SSLCertVerificationError as error:
        advice = account.advice("Check INBOUND_IMAP_HOST, or name its issuer in INBOUND_IMAP_CA_FILE.")
        cause = error.verify_message.rstrip(".")
        raise Untrusted(f"The server's certificate is not trusted ({cause}).{advice}") from None
    except OSError as error:
        advice = " Check INBOUND_IMAP_HOST and INBOUND_IMAP_STARTTLS." * (account.origin == "settings")
        kind = NotTls if isinstance(error, ssl.SSLError) else SetupError
        raise kind(f"No TLS connection to {account.server} ({error.strerror or error}).{advice}") from None
    client.normalise_times = False
    return client


def _start_tls(client: IMAPClient, tls: ssl.SSLContext) -> None:
    try:
        client.starttls(tls)
    except IMAPClientError:
        raise SetupError("The server does not offer STARTTLS, and no password is sent without it.") from None
