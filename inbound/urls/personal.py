"""Recognises a mail address or a subscriber's token in a piece of a URL, however it is encoded."""

import re

from inbound.urls.encodings import readings

# Not `logo@2x.png`, `react@18.2.js`, a handle such as `@ann@example.social`, or a profile at `/@ann.lee`.
_ADDRESS = re.compile(
    r"(?<![\w.+-])(?<![/=]@)(?<!^@)[\w.+-]{1,64}+@(?:[a-z0-9-]{1,63}+\.){1,8}"
    r"(?!(?:png|jpe?g|gif|webp|svg|js|css|json|html?|git|service)\b)[a-z]{2,}",
    re.IGNORECASE,
)
# Substack's `token` and `j`, and other platforms' JSON that names a subscriber.
_NAMED_READER = re.compile(
    r'"(?:u|uid|(?:user|subscriber|recipient|contact|member|email)_?id)" ?:', re.IGNORECASE
)
_SUBSTACK_TOKEN = "eyJ1c2VyX2lk"  # the base64 of '{"user_id', by which a damaged token is known too


def holds_personal_data(piece: str) -> bool:
    return any(map(is_personal, readings(piece)))


def is_personal(text: str) -> bool:
    if "@" in text and _ADDRESS.search(text):
        return True
    return _SUBSTACK_TOKEN in text or ('"' in text and _NAMED_READER.search(text) is not None)
