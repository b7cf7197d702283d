"""A signed-in IMAP connection, which opens folders read-only. Every call blocks."""

import contextlib
import re
from collections.abc import Sequence
from datetime import UTC, date, datetime

from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from inbound.errors import SetupError
from inbound.intake.imap import transport
from inbound.intake.imap.account import Account
from inbound.intake.imap.mailboxes import Listed
from inbound.text.clean import printable

# A search is answered on one line, and imaplib refuses a line of over a million bytes.
_SEARCH_SPAN = 50_000
MAX_REASON_LENGTH = 140
# What imaplib and IMAPClient put around the server's words.
_WRAPPED = re.compile(r"""(?:\w+ failed: |\w+ command error: BAD \[)?(?:b(['"])(.*)\1\]?|(.*))""", re.DOTALL)
# Gmail refuses the sign-in when one of its limits is reached.
_ABOUT_A_LIMIT = re.compile(r"too many|exceeded|limit|overquota|throttl", re.IGNORECASE)

Dropped = (IMAPClientAbortError, OSError)


class SignInRefused(SetupError):
    pass


class FolderRefused(SetupError):
    pass


class Withheld(Exception):
    """The server lists a message and does not give it. The text is its reason."""


class Session:
    def __init__(self, account: Account) -> None:
        self._account, self._count = account, 0
        self._client = transport.connect(account)
        self.is_gmail = False

    def sign_in(self, access_token: str | None = None) -> None:
        try:
            if access_token:
                self._sign_in_with_token(access_token)
            else:
                self._sign_in_with_password()
        except LoginError as error:
            reason = self._reason(error)
            if _is_server_fault(error):
                raise SetupError(f"The server cannot sign anyone in now: {reason}") from None
            if _ABOUT_A_LIMIT.search(reason):
                raise SignInRefused(f"The server refused the sign-in: {reason}") from None
            what = "the access token" if access_token else "the user name or password"
            advice = self._account.advice("Check INBOUND_IMAP_USER and INBOUND_IMAP_PASSWORD.")
            hint = "" if access_token else " Most providers need an app password."
            raise SignInRefused(f"The server refused {what}: {reason}{hint}{advice}") from None
        self.is_gmail = self._client.has_capability("X-GM-EXT-1")
        if self._client.has_capability("ID"):  # NetEase opens no folder before it
            with contextlib.suppress(IMAPClientError):
                self._client.id_({"name": "inbound"})

    def _sign_in_with_token(self, access_token: str) -> None:
        # A second challenge is a refusal, and the server says why only after an empty answer.
        answers = iter([f"user={self._account.user}\1auth=Bearer {access_token}\1\1"])
        self._client.sasl_login("XOAUTH2", lambda _: next(answers, ""))

    def _sign_in_with_password(self) -> None:
        user, password = self._account.user, self._account.password
        can_login = (user + password).isascii() and not self._client.has_capability("LOGINDISABLED")
        if self._client.has_capability("AUTH=PLAIN") or not can_login:
            try:
                self._client.plain_login(user, password)
                return
            except LoginError as error:  # iCloud offers PLAIN, and may refuse it
                if not can_login or _is_server_fault(error) or _ABOUT_A_LIMIT.search(str(error)):
                    raise
        self._client.login(user, password)

    def folders(self) -> dict[str, set[str]]:
        """The flags, in lower case, of each folder that can be opened."""
        try:
            listed = self._client.list_folders()
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            raise SetupError(f"The server does not list its folders: {self._reason(error)}") from None
        folders = {str(name): {flag.decode().lower() for flag in flags} for flags, _, name in listed}
        return {name: flags for name, flags in folders.items() if not flags & {r"\noselect", r"\nonexistent"}}

    def examine(self, folder: str) -> int:
        """Look at a folder afresh. Returns its UIDVALIDITY."""
        try:
            state = self._client.select_folder(folder, readonly=True)
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            problem, names = f"Cannot open the folder: {self._reason(error)}", sorted(self.folders())
            if folder in names:  # the fault is the server's, and a new session may not have it
                raise SetupError(problem) from None
            advice = self._account.advice(f"Set INBOUND_IMAP_FOLDER to one of: {', '.join(names)}")
            raise FolderRefused(f"{problem}{advice}") from None
        self._count = state[b"EXISTS"]
        return int(state[b"UIDVALIDITY"])

    def highest_uid(self) -> int:
        return int(max(self._client.search("UID *"), default=0)) if self._count else 0

    def uids(self, first: int, last: int, since: date | None = None) -> list[int]:
        """The UIDs in this range, in order."""
        found: set[int] = set()
        dated = ["SINCE", since] if since else []
        # Downwards, the way that messages move when another is expunged meanwhile.
        for start in reversed(range(1, self._count + 1 if first <= last else 0, _SEARCH_SPAN)):
            # The last span is open: a message may have come since the count was taken.
            end = start + _SEARCH_SPAN - 1 if start + _SEARCH_SPAN <= self._count else "*"
            found.update(self._client.search([f"{start}:{end}", "UID", f"{first}:{last}", *dated]))
        return sorted(found)

    def listing(self, uids: Sequence[int]) -> list[Listed]:
        """One for each UID. Where the server does not say, the size is 0 and the time is now."""
        try:
            answers = self._client.fetch(list(uids), ["RFC822.SIZE", "INTERNALDATE"])
        except IMAPClientAbortError:
            raise
        except IMAPClientError:
            if len(uids) > 1:  # one damaged message fails the whole request
                return self.listing(uids[: len(uids) // 2]) + self.listing(uids[len(uids) // 2 :])
            answers = {}
        now, facts = datetime.now(UTC), ((uid, answers.get(uid, {})) for uid in uids)
        return [
            Listed(uid, fact.get(b"RFC822.SIZE") or 0, (fact.get(b"INTERNALDATE") or now).astimezone(UTC))
            for uid, fact in facts
        ]

    def read(self, uid: int, at_most: int) -> bytes | None:
        """The first bytes of a message, or None if it has gone. The listed size may be an estimate."""
        try:
            answer = self._client.fetch([uid], [f"BODY.PEEK[]<0.{at_most}>"]).get(uid, {})
            raw = answer.get(b"BODY[]<0>", answer.get(b"BODY[]"))
            if isinstance(raw, bytes) and raw.strip():
                return raw
            reason = "It sent no body." if raw is None else "It sent an empty body."
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            reason = self._reason(error)
        if self.uids(uid, uid):
            raise Withheld(reason)
        return None

    def close(self) -> None:
        transport.hang_up(self._client)

    def _reason(self, error: Exception) -> str:
        """The server's own words, as a sentence."""
        found = _WRAPPED.fullmatch(str(error))
        words = (found[2] or found[3] or "") if found else ""
        if password := self._account.password:  # a server may quote the command
            words = re.sub(rf"(?<!\w){re.escape(password)}(?!\w)", "…", words)
        return f"“{printable(words[:MAX_REASON_LENGTH]).rstrip('. ')}”."


def _is_server_fault(error: LoginError) -> bool:
    """Then it says nothing about the password."""
    return isinstance(error.__context__, IMAPClientAbortError) or "[UNAVAILABLE]" in str(error)
