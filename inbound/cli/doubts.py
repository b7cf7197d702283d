"""Settings that are lawful, but probably not what was meant."""

from collections.abc import Iterator
from difflib import get_close_matches

from pydantic_settings import DotEnvSettingsSource, EnvSettingsSource

from inbound.settings import Settings

_PREFIX = "INBOUND_"
_READ_BY_OTHERS = {"URL", "RELAY_LOG", "VENV"}  # the relay and the Makefile


def doubts(settings: Settings) -> Iterator[str]:
    known = [name.upper() for name in Settings.model_fields]
    given = {*EnvSettingsSource(Settings).env_vars, *DotEnvSettingsSource(Settings).env_vars}
    ours = {name.removeprefix(_PREFIX) for name in map(str.upper, given) if name.startswith(_PREFIX)}
    for name in sorted(ours - {*known, *_READ_BY_OTHERS}):
        hint = "".join(f" Did you mean {_PREFIX}{near}?" for near in get_close_matches(name, known, 1))
        yield f"{_PREFIX}{name} is not a setting, and is ignored.{hint}"
    if settings.gate == "allowlist" and settings.dns_servers == "off":
        yield (
            "INBOUND_GATE=allowlist needs DMARC, which INBOUND_DNS_SERVERS=off leaves unchecked: "
            "all mail but imports will be held."
        )
