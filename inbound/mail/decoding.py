"""From a part's bytes to text, by what its headers declare."""

import binascii
import re

import webencodings

_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/]+")


def undo_transfer_encoding(body: bytes, encoding: str) -> bytes:
    encoding = encoding.lower()
    if "quoted-printable" in encoding:
        return binascii.a2b_qp(body)
    if "base64" not in encoding:
        return body
    try:
        return binascii.a2b_base64(body)
    except binascii.Error:  # cut short: keep every whole byte
        digits = _NOT_BASE64.sub(b"", body)
        return binascii.a2b_base64((digits[:-1] if len(digits) % 4 == 1 else digits) + b"==")


def to_text(data: bytes, label: str | None) -> str:
    """Decode by the WHATWG meaning of a label. UTF-8 stands in for ASCII and for a missing or unknown one."""
    known = label and label.isascii() and "ascii" not in label.lower() and webencodings.lookup(label)
    text: str = webencodings.decode(data, known if known and known.name != "replacement" else "utf-8")[0]
    return text.replace("\0", "")
