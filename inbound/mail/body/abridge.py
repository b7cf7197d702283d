"""Gives html5lib less to do: it reads a tag one character at a time, and mail is mostly layout."""

import re
from functools import cache
from html import unescape

from inbound.mail.body.style import OTHER_STYLING, read_declarations

_READ = OTHER_STYLING | {"style", "class", "href", "alt"}
_ATTRIBUTE = re.compile(r'[ \t\r\n]++([a-z-]++)="([^"<>]*+)"')
# Only tags in their plainest form, so that nothing else can be taken for one.
_TAG = re.compile(
    rf"<(table|tbody|t[dhr]|div|p|span|a|img|h[1-6]|li|ul)((?:{_ATTRIBUTE.pattern})++)(?=[ /]*+>)"
)
# Space between two of these tags shows nothing.
_INDENT = re.compile(
    r">(?:(?<=</t[dr]>)|(?<=<tr>)|(?<=tbody>)|(?<=</table>)|(?<=</div>)|(?<=</p>))"
    r"[ \t\r\n]++(?=<(?:/?(?:t[dr]|tbody|table|div)|p)[ >])"
)
# The parser supplies these end tags by itself.
_IMPLIED = re.compile(r"</td>(?:(?=<td[ >])|</tr>(?:(?=<tr[ >])|(?:</tbody>)?(?=</table>)))")
_REFERENCE = re.compile(r"&(?:nbsp|zwnj|shy|[lr][sd]quo|[mn]dash|#\d{3,6}|#x[0-9a-fA-F]{2,5});")


def abridged(html: str) -> str:
    """With the same `Document`, from fewer attributes, styles, indents, end tags and character references."""

    @cache  # a mail repeats most of its tags
    def shortened(tag: str, attributes: str) -> str:
        read = _READ | {"width"} if tag == "img" else _READ
        values = dict(reversed(_ATTRIBUTE.findall(attributes)))  # of two with one name, the first counts
        style = values.pop("style", "")
        if "&" not in style:  # a character reference ends in ";" too
            style = ";".join(map(":".join, read_declarations(style)))
        kept = [f' {name}="{value}"' for name, value in values.items() if name in read]
        return "".join(["<", tag, *kept, style and f' style="{style}"'])

    @cache
    def character(reference: str) -> str:
        text = unescape(reference)
        return reference if text.isascii() else text  # markup is all ASCII

    html = _TAG.sub(lambda found: shortened(found[1], found[2]), html)
    return _REFERENCE.sub(lambda found: character(found[0]), _IMPLIED.sub("", _INDENT.sub(">", html)))
