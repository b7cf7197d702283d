"""The steps that take a URL out of a tracker. Each raises when its input is not of its form."""

import base64
import binascii
import re
import zlib
from collections.abc import Callable
from urllib.parse import unquote

import orjson

Step = Callable[[str], str]

_MAX_INFLATED_BYTES = 16_384
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_PROOFPOINT_V2 = str.maketrans("-_", "%/")
_PROOFPOINT_RUNS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"


def percent(value: str) -> str:
    # Most escapes in a wrapped URL are these, and `unquote` is slow for each one that it meets.
    return unquote(value.replace("%2F", "/").replace("%3A", ":").replace("%3D", "=").replace("%26", "&"))


def _base64_bytes(value: str) -> bytes:
    return binascii.a2b_base64(unquote(value).encode().translate(_URL_SAFE) + b"==")


def base64_text(value: str) -> str:
    return _base64_bytes(value).decode()


def base32_text(value: str) -> str:
    return base64.b32decode(value + "=" * (-len(value) % 8), casefold=True).decode()


def inflated(value: str) -> str:
    inflater = zlib.decompressobj()
    text = inflater.decompress(_base64_bytes(value), _MAX_INFLATED_BYTES)
    if not inflater.eof:
        raise ValueError("cut short or too large")
    return text.decode()


def json_key(name: str) -> Step:
    def step(value: str) -> str:
        found = orjson.loads(value)[name]
        if not isinstance(found, str):
            raise TypeError(name)
        return found

    return step


def parameter(*names: str) -> Step:
    """The first of these parameters that holds a URL, from a query or anything that ends in one."""
    pattern = re.compile(rf"[?&](?:{'|'.join(names)})=([a-z]+(?::|%3A|%253A)[^&#]+)", re.IGNORECASE)

    def step(value: str) -> str:
        match = pattern.search("&" + value)
        if not match:
            raise KeyError(names)
        url = percent(match[1])
        return url if ":" in url.partition("%")[0] else percent(url)

    return step


def prefixed(prefix: str) -> Step:
    return lambda value: prefix + value


def with_scheme(value: str) -> str:
    return value if value.startswith(("http://", "https://")) else "https://" + value


def proofpoint_v2(value: str) -> str:
    return percent(value.translate(_PROOFPOINT_V2))


def proofpoint_v3(value: str) -> str:
    """In `<url>__;<base64>`, `*` stands for the next character of the base64 text and `**x` for a run."""
    url, _, encoded = value.rpartition("__;")
    removed = list(reversed(base64_text(encoded)))

    def restore(match: re.Match[str]) -> str:
        count = _PROOFPOINT_RUNS.index(match[1]) + 2 if match[1] else 1
        return "".join([removed.pop() for _ in range(count)])

    return re.sub(r"\*(?:\*([\w-]))?", restore, url)
