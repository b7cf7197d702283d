"""Whether a link's destination imitates the site that its text shows.

That the two differ means nothing: honest links pass through trackers, shorteners and sister domains.
"""

import re

import ada_url

from inbound.trust.model import Sign
from inbound.trust.screening.letters import fold
from inbound.urls.sites import organisational_domain

_SAME_SHAPE = (("0", "o"), ("1", "l"), ("i", "l"), ("3", "e"), ("5", "s"), ("rn", "m"), ("vv", "w"))
_LURE = re.compile(
    "log-?[io]n|sign-?in|secur|verif|account|billing|password|confirm|auth(?!or)|wallet|recover"
)
_MIRRORS = (".translate.goog", ".cdn.ampproject.org")  # They serve a site under a name made from its own.
_LIBRARY_PROXY = re.compile(r"\.(?:(?:ez|lib)?proxy\d*\.|idm\.oclc\.org$)")
_IP_ADDRESS = re.compile(r"[\d.]+|\[.*\]")
_SHORTEST_MISSPELT_NAME = 6  # Shorter names are often one letter apart by chance.


def compare(shown: str, host: str, *, tracker: bool) -> Sign | None:
    """Both are host names in ASCII. A `tracker` is not the destination, so it only counts if it is a twin."""
    if _IP_ADDRESS.fullmatch(host):
        return Sign.DISGUISED
    shown_site, site = organisational_domain(shown), organisational_domain(host)
    shown_name, name = _name(shown_site), _name(site)
    if shown_name == name:
        return None  # The same site, or its sister under another suffix.
    if fold(shown_name) == name:
        return None  # A site with accents, at its plain address.
    if _shape(shown_name) in (_shape(name), _shape(name).removeprefix("www")):
        return Sign.LOOK_ALIKE
    if tracker or host.endswith(_MIRRORS):
        return None
    if _wears_as_prefix(host, site, shown_site):
        # Libraries serve journals under such names. Anyone can name a host "proxy", so it is still a sign.
        return Sign.DISGUISED if _LIBRARY_PROXY.search(host) else Sign.LOOK_ALIKE
    if shown_name in re.split("[.-]", host) and _LURE.search(name.replace(shown_name, "")):
        return Sign.LOOK_ALIKE
    if shown_name.replace("-", "").removesuffix("s") == name.replace("-", "").removesuffix("s"):
        return Sign.DISGUISED  # Owners register these variants too.
    same_suffix = shown_site.partition(".")[2] == site.partition(".")[2]
    if shown_name.isascii() and len(shown_name) >= _SHORTEST_MISSPELT_NAME and _one_slip(shown_name, name):
        return Sign.LOOK_ALIKE if same_suffix else Sign.DISGUISED
    return None


def _name(site: str) -> str:
    return ada_url.idna_to_unicode(site.partition(".")[0])


def _shape(name: str) -> str:
    name = fold(name)
    for letters, twin in _SAME_SHAPE:
        name = name.replace(letters, twin)
    return name


def _wears_as_prefix(host: str, site: str, shown_site: str) -> bool:
    """As bank.com.example.net, bank.com-login.net and bank-com.net do."""
    return (
        f".{shown_site}." in f".{host.removesuffix(site)}"
        or f".{shown_site}-" in f".{host}"
        or site.startswith(shown_site.replace(".", "-") + ".")
    )


def _one_slip(first: str, second: str) -> bool:
    """One letter added, dropped or changed, or two swapped. Another year or number is no slip."""
    while first and first[:1] == second[:1]:
        first, second = first[1:], second[1:]
    if first[:1].isdigit() and second[:1].isdigit():
        return False
    swapped = first[:2] == second[1::-1] and first[2:] == second[2:]
    return swapped or first[1:] in (second, second[1:]) or first == second[1:]
