"""The mailboxes to follow: that of the settings, and those that `inbound connect` has saved."""

from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from pydantic import TypeAdapter, ValidationError

from inbound.errors import SetupError
from inbound.files import replacing
from inbound.settings import HostPort, Settings

ACCOUNTS_FOLDER = "mailboxes"


@dataclass(frozen=True, slots=True)
class Folder:
    name: str
    only_newsletters: bool = False


@dataclass(frozen=True, slots=True)
class OAuth:
    authority: str  # the address under which `devicecode` and `token` are
    client_id: str
    refresh_token: str = field(default="", repr=False, compare=False)  # it changes at every sign-in


@dataclass(frozen=True, slots=True)
class Account:
    server: HostPort
    user: str
    folders: tuple[Folder, ...] = ()
    since: date | None = None
    password: str = field(default="", repr=False)
    oauth: OAuth | None = None
    starttls: bool = False
    ca_file: Path | None = None
    certificate: str | None = field(default=None, repr=False)  # the server's own, in PEM, if it is trusted
    origin: Literal["settings", "file", "trial"] = "settings"
    connected_at: datetime | None = None  # so that connecting again is a change, though all else is the same

    @property
    def name(self) -> str:
        return f"{self.user} at {self.server.host}"

    def name_of(self, folder: Folder) -> str:
        """The key of the folder's stored position."""
        return f"{folder.name} of {self.name}"

    def advice(self, about_settings: str) -> str:
        """The next step after a failure, to append to its message."""
        steps = {"settings": f" {about_settings}", "file": " Run `inbound connect` again.", "trial": ""}
        return steps[self.origin]


_AS_JSON = TypeAdapter(Account)


def account_in(settings: Settings) -> Account | None:
    if not (settings.imap_host and settings.imap_user and settings.imap_password and settings.imap_folder):
        return None
    return Account(
        settings.imap_host,
        settings.imap_user,
        (Folder(settings.imap_folder),),
        password=settings.imap_password,
        starttls=settings.imap_starttls,
        ca_file=settings.imap_ca_file,
    )


def saved_files(data_dir: Path) -> list[Path]:
    return sorted((data_dir / ACCOUNTS_FOLDER).glob("*.json"))


def file_of(account: Account, data_dir: Path) -> Path:
    return data_dir / ACCOUNTS_FOLDER / f"{quote(account.name.lower().replace(' ', '-'), safe='@')}.json"


def load(path: Path) -> Account:
    try:
        return _AS_JSON.validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is damaged"  # and may hold a secret
        raise SetupError(f"Cannot read {path}: {cause}. Delete it, and run `inbound connect`.") from None


def save(account: Account, data_dir: Path) -> Path:
    """Readable by its owner only, and replaced whole or not at all."""
    path = file_of(account, data_dir)
    try:
        for folder in (data_dir, path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot write {path}: {error.strerror}. Check INBOUND_DATA_DIR.") from None
    with replacing(path) as file:
        file.write(_AS_JSON.dump_json(account, indent=2))
    return path
