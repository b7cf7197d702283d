"""Settings, from INBOUND_* environment variables or a .env file."""

import base64
import contextlib
import io
import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

import platformdirs
from dotenv import dotenv_values
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    HttpUrl,
    IPvAnyAddress,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from inbound.errors import SetupError

PREFIX = "INBOUND_"
SHORTEST_SECRET = 16  # anything shorter can be guessed


class HostPort(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def _host_port(value: object) -> object:
    if not isinstance(value, str):
        return value
    host, _, port = value.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 65536):
        raise ValueError("write it as host:port")
    return HostPort(host.strip("[]"), int(port))


def _imap_host(value: object) -> object:
    if isinstance(value, str) and "/" in value:
        raise ValueError("give a host name, such as imap.gmail.com, and not a URL")
    return _host_port(f"{value}:993" if isinstance(value, str) and ":" not in value else value)


def _recipient(value: str) -> str:
    if not re.fullmatch(r"[^\s@<>*;]*@[^\s@<>*;]+", value):
        raise ValueError("list addresses or @domains, separated by commas")
    return value


def _provider(value: str) -> str:
    if not re.fullmatch(r"outlook|proton|[\w-]+(\.[\w-]+)+", value.lower()):
        raise ValueError("give outlook, proton, or the host name that starts its Authentication-Results")
    return value.lower()


def _split(value: object) -> object:
    return [item.strip() for item in value.split(",") if item.strip()] if isinstance(value, str) else value


def _http_url(value: str) -> str:
    try:
        HttpUrl(value)
    except ValidationError:
        raise ValueError("give a full http or https URL") from None
    return value


def _token(value: str) -> str:
    if not (value.isascii() and value.isprintable() and value.split() == [value]):
        raise ValueError("a token is printable ASCII with no spaces")
    if len(value) < SHORTEST_SECRET:
        raise ValueError(f"a token needs at least {SHORTEST_SECRET} characters; try `openssl rand -hex 24`")
    return value


Address = Annotated[HostPort, BeforeValidator(_host_port)]
ImapHost = Annotated[HostPort, BeforeValidator(_imap_host)]
Url = Annotated[str, AfterValidator(_http_url)]
Token = Annotated[str, AfterValidator(_token)]
Recipient = Annotated[str, AfterValidator(_recipient)]
Seconds = Annotated[float, Field(ge=0, le=365 * 86400)]
Commas = BeforeValidator(_split)


class Settings(BaseModel, frozen=True, validate_default=True):
    database_url: str | None = Field(default=None, repr=False)
    data_dir: Path = Field(default_factory=lambda: platformdirs.user_data_path("inbound"))
    bind: Address = HostPort("127.0.0.1", 8025)
    ingest_token: Annotated[tuple[Token, ...], Commas] = Field(default=(), repr=False)
    api_token: Token | None = Field(default=None, repr=False)
    read_token: Token | None = Field(default=None, repr=False)
    rate_limit: str = "1000/hour"
    max_body_bytes: int = Field(default=35 * 1024 * 1024, gt=0, le=500 * 1024 * 1024)
    retry_delays: Annotated[tuple[Seconds, ...], Commas] = (30, 120, 600, 3600, 14400)
    retention_hours: float = Field(default=72, ge=0, le=100 * 365 * 24)
    html_parser: Literal["html5lib", "lexbor"] = "html5lib"
    waiting_days: int = Field(default=30, ge=0, le=100 * 365)
    meaning_model: str = "Xenova/all-MiniLM-L6-v2"

    smtp_bind: Address | None = None
    lmtp_bind: Address | None = None
    smtp_recipients: Annotated[tuple[Recipient, ...], Commas] = ()
    smtp_tls_cert: Path | None = None
    smtp_tls_key: Path | None = None

    imap_host: ImapHost | None = None
    imap_user: str | None = None
    imap_password: str | None = Field(default=None, repr=False)
    imap_folder: str | None = None
    imap_ca_file: Path | None = None
    imap_starttls: bool = False

    dns_servers: tuple[HostPort, ...] | Literal["off"] | None = None
    trusted_mail_host: str | None = None
    trusted_provider: Annotated[str, AfterValidator(_provider)] | None = None
    gate: Literal["open", "allowlist"] = "open"
    screening_url: Url | None = None
    screening_model: str | None = None
    screening_key: str | None = Field(default=None, repr=False)

    webhook_urls: Annotated[tuple[Url, ...], Commas] = Field(default=(), repr=False)
    webhook_secret: str | None = Field(default=None, repr=False)

    @field_validator("data_dir", "smtp_tls_cert", "smtp_tls_key", "imap_ca_file")
    @classmethod
    def _absolute(cls, value: Path | None) -> Path | None:
        return value and value.expanduser().absolute()

    @field_validator("rate_limit")
    @classmethod
    def _in_limits_notation(cls, value: str) -> str:
        if value != cls.model_fields["rate_limit"].default:
            import limits  # slow to import, and most commands have no use for it

            with contextlib.suppress(ValueError):
                if all(window.amount for window in limits.parse_many(value)):
                    return value
            raise ValueError("write it like 60/hour or 10/minute;500/day, with counts of at least 1")
        return value

    @field_validator("html_parser")
    @classmethod
    def _installed(cls, value: str) -> str:
        if value == "lexbor" and not find_spec("selectolax"):
            raise ValueError("lexbor needs the speedups extra; install it, or unset this")
        return value

    @field_validator("dns_servers", mode="before")
    @classmethod
    def _resolvers(cls, value: object) -> object:
        if not isinstance(value, str) or value == "off":
            return value
        try:
            servers = TypeAdapter(Annotated[list[Address], Commas]).validate_python(value)
            TypeAdapter(Annotated[list[IPvAnyAddress], Field(min_length=1)]).validate_python(
                [server.host for server in servers]
            )
        except ValidationError:
            raise ValueError("write it as off, or as IP addresses with ports, like 127.0.0.1:53") from None
        return servers

    @field_validator("webhook_secret")
    @classmethod
    def _standard_secret(cls, value: str | None) -> str | None:
        with contextlib.suppress(ValueError):
            key = base64.b64decode((value or "").removeprefix("whsec_"), validate=True)
            if value is None or len(key) >= SHORTEST_SECRET:
                return value
        raise ValueError(
            f"write it as whsec_ and {SHORTEST_SECRET} or more bytes in base64; try `openssl rand -base64 32`"
        )

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.webhook_urls and not self.webhook_secret:
            raise ValueError("INBOUND_WEBHOOK_URLS needs INBOUND_WEBHOOK_SECRET, a whsec_… secret")
        if self.screening_url and not self.screening_model:
            raise ValueError("INBOUND_SCREENING_URL needs INBOUND_SCREENING_MODEL")
        if self.api_token in self.ingest_token:
            raise ValueError("INBOUND_API_TOKEN must differ from INBOUND_INGEST_TOKEN, which relays hold")
        if self.read_token and self.read_token in (self.api_token, *self.ingest_token):
            raise ValueError("INBOUND_READ_TOKEN must differ from the API token and the ingest tokens")
        return self

    @model_validator(mode="after")
    def _entrances_complete(self) -> Self:
        if (self.smtp_bind or self.lmtp_bind) and not self.smtp_recipients:
            raise ValueError(
                f"INBOUND_{'SMTP' if self.smtp_bind else 'LMTP'}_BIND needs INBOUND_SMTP_RECIPIENTS, "
                "the addresses or @domains to take mail for"
            )
        if self.smtp_tls_key and not self.smtp_tls_cert:
            raise ValueError("INBOUND_SMTP_TLS_KEY needs INBOUND_SMTP_TLS_CERT")
        imap = ("imap_host", "imap_user", "imap_password", "imap_folder")
        missing = [f"INBOUND_{name.upper()}" for name in imap if not getattr(self, name)]
        if 0 < len(missing) < len(imap):
            raise ValueError(f"Following an IMAP folder also needs {' and '.join(missing)}")
        return self


def given_values() -> dict[str, str]:
    """What .env and the environment set, by field name. The environment wins."""
    return {
        name.upper().removeprefix(PREFIX).lower(): value
        for name, value in (*_dotenv().items(), *os.environ.items())
        if value and name.upper().startswith(PREFIX)
    }


def _dotenv() -> dict[str, str | None]:
    path = Path(".env")
    text = path.read_text("utf-8-sig") if path.is_file() or path.is_fifo() else ""
    expanded = dotenv_values(stream=io.StringIO(text))
    literal = dotenv_values(stream=io.StringIO(text), interpolate=False)
    # python-dotenv expands ${…} between single quotes too, which a shell does not.
    single_quoted = set(re.findall(r"(?m)^\s*(?:export\s+)?(\w+)\s*=\s*'", text))
    return {name: (literal if name in single_quoted else expanded)[name] for name in literal}


def load_settings() -> Settings:
    try:
        return Settings.model_validate(given_values())
    except ValidationError as error:
        # The value is left out: it may be a secret.
        first = error.errors()[0]
        name = f"{PREFIX}{str(first['loc'][0]).upper()}: " if first["loc"] else ""
        raise SetupError(name + first["msg"].removeprefix("Value error, ")) from None
    except (OSError, UnicodeError) as error:
        raise SetupError(f"Cannot read .env, which must be UTF-8 text: {error}") from None
