"""Gives html5lib less to do: it reads a tag one character at a time, and mail is mostly layout."""

import re
from functools import cache

from inbound.mail.body.style import OTHER_STYLING

_READ = OTHER_STYLING | {"style", "class", "href", "alt"}
_ATTRIBUTE = re.compile(r'[ \t\r\n]++([a-z-]++)="[^"<>]*+"')
# Only tags in their plainest form, so that nothing else can be taken for one.
_TAG = re.compile(rf"<(table|tbody|t[dhr]|div|p|span|a|img)((?:{_ATTRIBUTE.pattern})++)(?=[ /]*+>)")
# Space between two of these tags shows nothing.
_INDENT = re.compile(
    r">(?:(?<=</t[dr]>)|(?<=<tr>)|(?<=tbody>)|(?<=</table>)|(?<=</div>)|(?<=</p>))"
    r"[ \t\r\n]++(?=<(?:/?(?:t[dr]|tbody|table|div)|p)[ >])"
)


def abridged(html: str) -> str:
    """Without attributes and indents that make no difference to its `Document`."""

    @cache  # a mail repeats most of its tags
    def shortened(tag: str, attributes: str) -> str:
        read = _READ | {"width"} if tag == "img" else _READ
        return "".join(
            ["<", tag, *(found[0] for found in _ATTRIBUTE.finditer(attributes) if found[1] in read)]
        )

    return _INDENT.sub(">", _TAG.sub(lambda found: shortened(found[1], found[2]), html))
