"""The encodings in which a link carries another address: a destination, or the reader's own."""

import base64
import binascii
import re
import zlib
from urllib.parse import unquote

_MAX_INFLATED_BYTES = 16_384
_MAX_PERCENT_LAYERS = 4
_MAX_CODE_LAYERS = 3
_SHORTEST_CODE = 12
_CODE = re.compile(rf"[\w+-]{{{_SHORTEST_CODE},}}", re.ASCII)
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_HEX = re.compile(r"(?:[2-7][0-9a-f])+", re.IGNORECASE)  # printable ASCII
_BASE32_HTTP = "nb2hi4"


def percent(value: str) -> str:
    # Most escapes in a wrapped URL are these, and `unquote` is slow for each one that it meets.
    return unquote(value.replace("%2F", "/").replace("%3A", ":").replace("%3D", "=").replace("%26", "&"))


def fully_unescaped(value: str) -> str:
    """Each wrapper that a link passes through adds a layer of percent-escapes."""
    for _ in range(_MAX_PERCENT_LAYERS):
        if "%" not in value:
            break
        value = percent(value)
    return value


def readings(piece: str, layers: int = _MAX_CODE_LAYERS) -> list[str]:
    """A piece of a URL without its escapes, and each text that is encoded in it."""
    if len(piece) < _SHORTEST_CODE and "%" not in piece:
        return [piece]
    found = [fully_unescaped(piece)]
    for code in _CODE.findall(found[0]) if layers else ():
        if text := decoded(code):
            found += readings(text, layers - 1)
    return found


def decoded(code: str) -> str:
    """The text in a piece of hex, base32 or base64, which may be compressed. Empty if it holds none."""
    try:
        if _HEX.fullmatch(code):
            return bytes.fromhex(code).decode()
        if code[: len(_BASE32_HTTP)].lower() == _BASE32_HTTP:
            return base64.b32decode(code + "=" * (-len(code) % 8), casefold=True).decode()
        data = binascii.a2b_base64(code.encode().translate(_URL_SAFE) + b"==")
        return (_inflated(data) if code.startswith("eJ") else data).decode()
    except (ValueError, zlib.error):
        return ""


def _inflated(data: bytes) -> bytes:
    inflater = zlib.decompressobj()
    inflated = inflater.decompress(data, _MAX_INFLATED_BYTES)
    return inflated if inflater.eof else b""
