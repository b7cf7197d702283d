"""Recognises a mail address or a subscriber's token in a piece of a URL, however it is encoded."""

import re

from inbound.urls.encodings import decoded, fully_unescaped

_SHORTEST = len("a@b.cd")
_MAX_LAYERS = 3

# Not `logo@2x.png`, `react@18.2.js`, a handle such as `@ann@example.social`, or a profile at `/@ann.lee`.
_ADDRESS = re.compile(
    r"(?<![\w.+@-])[\w.+-]{1,64}+@(?:[a-z0-9-]{1,63}+\.){1,8}"
    r"(?!(?:png|jpe?g|gif|webp|svg|js|css|json|html?|git|service)\b)[a-z]{2,}",
    re.IGNORECASE,
)
# Substack's `token` and `j`, and other platforms' JSON that names a subscriber.
_NAMED_READER = re.compile(
    r'"(?:u|uid|(?:user|subscriber|recipient|contact|member|email)_?id)" ?:', re.IGNORECASE
)
_SUBSTACK_TOKEN = "eyJ1c2VyX2lk"  # the base64 of '{"user_id', by which a damaged token is known too
_CODE = re.compile(r"[\w+-]{12,}", re.ASCII)


def holds_personal_data(value: str, layers: int = _MAX_LAYERS) -> bool:
    if len(value) < _SHORTEST:
        return False
    text = fully_unescaped(value)
    if ("@" in text and _ADDRESS.search(text)) or _SUBSTACK_TOKEN in text or _NAMED_READER.search(text):
        return True
    return layers > 0 and any(holds_personal_data(decoded(code), layers - 1) for code in _CODE.findall(text))
