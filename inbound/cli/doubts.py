"""Settings that are lawful, but probably not what was meant."""

from collections.abc import Iterator
from difflib import get_close_matches

from inbound.settings import PREFIX, Settings, given_values

_READ_BY_OTHERS = {"URL", "RELAY_LOG", "VENV"}  # the relay and the Makefile


def doubts(settings: Settings) -> Iterator[str]:
    known = [name.upper() for name in Settings.model_fields]
    for name in sorted({*map(str.upper, given_values())} - {*known, *_READ_BY_OTHERS}):
        hint = "".join(f" Did you mean {PREFIX}{near}?" for near in get_close_matches(name, known, 1))
        yield f"{PREFIX}{name} is not a setting, and is ignored.{hint}"
    if settings.gate == "allowlist" and settings.dns_servers == "off":
        yield (
            "INBOUND_GATE=allowlist needs DMARC, which INBOUND_DNS_SERVERS=off leaves unchecked: "
            "all mail but imports will be held."
        )
