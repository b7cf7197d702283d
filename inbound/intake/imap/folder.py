"""One IMAP folder, opened read-only over verified TLS. Every call blocks."""

import contextlib
import socket
import ssl
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC
from pathlib import Path

from imapclient import IMAPClient, SocketTimeout
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from inbound.errors import SetupError
from inbound.intake.imap.mailboxes import Listed
from inbound.settings import HostPort

_TIMEOUT = SocketTimeout(connect=10, read=30)
# A search is answered on one line, and imaplib refuses a line of over a million bytes.
_SEARCH_SPAN = 50_000


@dataclass(frozen=True, slots=True)
class Account:
    server: HostPort
    user: str
    password: str = field(repr=False)
    folder: str
    ca_file: Path | None

    @property
    def name(self) -> str:
        return f"{self.folder} of {self.user} at {self.server.host}"


class SignInRefused(SetupError):
    pass


class Folder:
    def __init__(self, account: Account) -> None:
        self._account = account
        self._count = 0
        try:
            tls = ssl.create_default_context(cafile=account.ca_file)
        except OSError as error:
            raise SetupError(f"Cannot load INBOUND_IMAP_CA_FILE: {error.strerror}.") from None
        try:
            self._client = IMAPClient(*account.server, ssl_context=tls, timeout=_TIMEOUT)
        except ssl.SSLCertVerificationError as error:
            raise SetupError(
                f"The server's certificate is not trusted ({error.verify_message.rstrip('.')}). "
                "Check INBOUND_IMAP_HOST, or name its issuer in INBOUND_IMAP_CA_FILE."
            ) from None
        except OSError as error:
            raise SetupError(
                f"No TLS connection to {account.server} ({error.strerror or error}). Check INBOUND_IMAP_HOST."
            ) from None
        self._client.normalise_times = False

    def sign_in(self) -> None:
        # LOGIN can carry only ASCII.
        plain = self._client.has_capability("AUTH=PLAIN")
        try:
            (self._client.plain_login if plain else self._client.login)(
                self._account.user, self._account.password
            )
        except LoginError as error:
            if isinstance(error.__context__, IMAPClientAbortError) or "[UNAVAILABLE]" in str(error):
                raise  # the server's trouble, and no verdict on the password
            raise SignInRefused(
                "The server refused the user name or password. Check INBOUND_IMAP_USER and "
                "INBOUND_IMAP_PASSWORD; Gmail and Fastmail need an app password."
            ) from None

    def examine(self) -> int:
        """Look at the folder afresh. Returns its UIDVALIDITY."""
        try:
            state = self._client.select_folder(self._account.folder, readonly=True)
        except IMAPClientAbortError:
            raise
        except IMAPClientError:
            names = ", ".join(sorted(str(name) for _, _, name in self._client.list_folders()))
            raise SetupError(f"Cannot open the folder. Set INBOUND_IMAP_FOLDER to one of: {names}") from None
        self._count = state[b"EXISTS"]
        return int(state[b"UIDVALIDITY"])

    def highest_uid(self) -> int:
        return int(max(self._client.search("UID *"), default=0)) if self._count else 0

    def uids(self, first: int, last: int) -> list[int]:
        """The UIDs in this range, in order."""
        found: set[int] = set()
        # Downwards, the way that messages move when another is expunged meanwhile.
        for start in reversed(range(1, self._count + 1 if first <= last else 0, _SEARCH_SPAN)):
            # The last span is open: a message may have come since the count was taken.
            end = start + _SEARCH_SPAN - 1 if start + _SEARCH_SPAN <= self._count else "*"
            found.update(self._client.search(f"{start}:{end} UID {first}:{last}"))
        return sorted(found)

    def listing(self, uids: Sequence[int]) -> list[Listed]:
        """Those of these messages that are still there, in the order given."""
        answers = self._client.fetch(list(uids), ["RFC822.SIZE", "INTERNALDATE"])
        return [
            Listed(uid, answers[uid][b"RFC822.SIZE"], answers[uid][b"INTERNALDATE"].astimezone(UTC))
            for uid in uids
            if b"RFC822.SIZE" in answers.get(uid, {})
        ]

    def read(self, uid: int, at_most: int) -> bytes | None:
        """The first bytes of a message, or None if it has gone. The listed size may be an estimate."""
        answer = self._client.fetch([uid], [f"BODY.PEEK[]<0.{at_most}>"]).get(uid, {})
        raw: bytes | None = answer.get(b"BODY[]<0>", answer.get(b"BODY[]"))
        if raw is None and self.uids(uid, uid):
            raise IMAPClientError(f"the server lists UID {uid} but did not send it")
        return raw

    def close(self) -> None:
        """Safe while another thread waits for the server, whose wait it ends."""
        with contextlib.suppress(OSError):
            # SSLSocket's own method drops TLS first, and that thread might then write in the clear.
            socket.socket.shutdown(self._client.socket(), socket.SHUT_RDWR)
        with contextlib.suppress(OSError):
            self._client.shutdown()
