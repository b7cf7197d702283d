"""From a part's bytes to text, by what its headers declare."""

import binascii
from string import ascii_letters, digits

import webencodings

_NOT_BASE64 = bytes(set(range(256)) - set(f"{ascii_letters}{digits}+/".encode()))

# Where mail differs from the web. What is sent as ASCII and is not, is nearly always UTF-8.
_LABELS = {
    "ascii": "utf-8",
    "us-ascii": "utf-8",
    "ansi_x3.4-1968": "utf-8",
    "cp932": "shift_jis",
    "cp936": "gb18030",
    "cp949": "euc-kr",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "latin-1": "latin1",
}


def undo_transfer_encoding(body: bytes, encoding: str) -> bytes:
    encoding = encoding.lower()
    if "quoted-printable" in encoding:
        return binascii.a2b_qp(body)
    if "base64" not in encoding:
        return body
    try:
        return binascii.a2b_base64(body)
    except binascii.Error:  # cut short: keep every whole byte
        clean = body.translate(None, _NOT_BASE64)
        return binascii.a2b_base64((clean[:-1] if len(clean) % 4 == 1 else clean) + b"==")


def to_text(data: bytes, label: str | None) -> str:
    """Decode by the WHATWG meaning of a label. A missing or unknown one means UTF-8."""
    label = (label or "").lower()
    known = webencodings.lookup(_LABELS.get(label, label)) if label.isascii() else None
    text: str = webencodings.decode(data, known if known and known.name != "replacement" else "utf-8")[0]
    return text.replace("\0", "") if 0 in data else text  # bytes are the quicker to search
