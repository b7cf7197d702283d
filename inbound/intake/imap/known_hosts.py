"""The mail providers whose IMAP servers `inbound connect` knows."""

from dataclasses import dataclass, replace

from pydantic import TypeAdapter, ValidationError

from inbound.errors import SetupError
from inbound.settings import HostPort, ImapHost


@dataclass(frozen=True, slots=True)
class KnownHost:
    server: HostPort
    domains: str = ""  # of its addresses
    password: str | None = ""  # what to type and where to get it; None if it takes only OAuth
    starttls: bool = False
    trusted_as: str | None = None  # its name for TRUSTED_PROVIDER, if it rewrites mail and so breaks DKIM
    signs_in_without_domain: bool = False

    def user_name(self, address: str) -> str:
        return address.partition("@")[0] if self.signs_in_without_domain else address


KNOWN_HOSTS = {
    "gmail": KnownHost(
        HostPort("imap.gmail.com", 993),
        "gmail.com googlemail.com",
        "Gmail needs an app password: make one at https://myaccount.google.com/apppasswords",
    ),
    "fastmail": KnownHost(
        HostPort("imap.fastmail.com", 993),
        "fastmail.com fastmail.fm",
        "Fastmail needs an app password: make one under Settings, Privacy & Security.",
    ),
    "icloud": KnownHost(
        HostPort("imap.mail.me.com", 993),
        "icloud.com me.com mac.com",
        "iCloud needs an app-specific password: make one at https://account.apple.com",
        signs_in_without_domain=True,
    ),
    "outlook": KnownHost(
        HostPort("outlook.office365.com", 993),
        "outlook.com hotmail.com live.com msn.com outlook.de outlook.fr hotmail.co.uk hotmail.de hotmail.fr",
        None,
        trusted_as="outlook",
    ),
    "proton": KnownHost(
        HostPort("127.0.0.1", 1143),
        "proton.me protonmail.com protonmail.ch pm.me",
        "Proton Mail Bridge must be running. Use the password that it shows, not your Proton password.",
        starttls=True,
        trusted_as="proton",
    ),
}


def provider_of(address: str) -> KnownHost | None:
    domain = address.rpartition("@")[2].lower()
    return next((known for known in KNOWN_HOSTS.values() if domain in known.domains.split()), None)


def at_host(host: str, provider: KnownHost | None = None) -> KnownHost:
    """A server by name and port. It is taken to be the provider's, if one is given or known there."""
    try:
        server = TypeAdapter(ImapHost).validate_python(host)
    except ValidationError as error:
        raise SetupError(
            f"The IMAP host: {error.errors()[0]['msg'].removeprefix('Value error, ')}."
        ) from None
    provider = provider or next((known for known in KNOWN_HOSTS.values() if known.server == server), None)
    return replace(provider, server=server) if provider else KnownHost(server)
