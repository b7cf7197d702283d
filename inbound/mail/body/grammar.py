"""Tags and comments, as WHATWG reads them."""

import re

_NAME, _EQUALS = r"[^ \t\r\n\f/>][^ \t\r\n\f/>=]*+", r"[ \t\r\n\f]*+=[ \t\r\n\f]*+"
_GAP = r"[ \t\r\n\f/]*+"
_VALUE = r""""[^"]*+"?|'[^']*+'?|[^ \t\r\n\f>]*+"""
# The groups are the slash, name, attributes and ending. Only a tag that is cut off has no ending.
TAG = rf"<(/?)([a-zA-Z][^ \t\r\n\f/>]*+)((?:{_GAP}{_NAME}(?:{_EQUALS}(?:{_VALUE}))?)*+)({_GAP}>)?"
COMMENT = r"<!--(?:-?>|.*?(?:--!?>|\Z))"
ATTRIBUTE = re.compile(rf"({_NAME})(?:{_EQUALS}({_VALUE}))?")


def tag_names(names: str) -> frozenset[str]:
    return frozenset(names.split())
