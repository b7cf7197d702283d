"""Whose a domain is."""

from functools import cache

from publicsuffixlist import PublicSuffixList

from inbound.urls.resolve import domain_of

_RESERVED_SUFFIXES = ("example", "test", "invalid")

# Here each address has an owner of its own, and so has each subdomain.
SHARED_DOMAINS = frozenset(
    """substack.com ghost.io mail.beehiiv.com buttondown.email tinyletter.com getrevue.co googlegroups.com
    gmail.com googlemail.com outlook.com hotmail.com live.com yahoo.com aol.com icloud.com me.com hey.com
    fastmail.com proton.me protonmail.com gmx.de gmx.net web.de mail.ru yandex.ru qq.com 163.com
    send.mailchimpapp.com shared1.ccsend.com""".split()  # noqa: SIM905
)
_SHARED_PARENTS = frozenset(map(domain_of, SHARED_DOMAINS))


def publishes_on(address: str | None, site: str | None) -> bool:
    """Whether a site belongs to the sender with this address."""
    if not address or not site:
        return False
    user, _, domain = address.rpartition("@")
    if domain in SHARED_DOMAINS:
        return site == f"{user.partition('+')[0]}.{organisational_domain(domain)}"
    return owned_domain(domain) == owned_domain(site)


def owned_domain(domain: str) -> str:
    """The part of a name that has one owner: example.org for news.example.org, but all of ann.ghost.io."""
    registered = organisational_domain(domain)
    return domain if registered in _SHARED_PARENTS else registered


def organisational_domain(domain: str) -> str:
    """The part of a name that somebody registered: example.co.uk for news.example.co.uk."""
    return _public_suffixes().privatesuffix(domain) or domain


def has_known_suffix(name: str) -> bool:
    """False for what only looks like a domain, such as Node.js or 3.14."""
    suffix = name.rpartition(".")[2]
    return suffix in _RESERVED_SUFFIXES or bool(_public_suffixes().is_public(suffix, accept_unknown=False))


@cache
def _public_suffixes() -> PublicSuffixList:
    return PublicSuffixList()
