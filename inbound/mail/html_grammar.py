"""Tags and comments, as WHATWG reads them."""

import re

_NAME, _EQUALS = r"[^ \t\r\n\f/>][^ \t\r\n\f/>=]*+", r"[ \t\r\n\f]*+=[ \t\r\n\f]*+"
_VALUE = r""""[^"]*+"?|'[^']*+'?|[^ \t\r\n\f>]*+"""
# The groups are the slash, name, attributes and ending. Only a tag that is cut off has no ending.
TAG = rf"<(/?)([a-zA-Z][^ \t\r\n\f/>]*+)((?:[ \t\r\n\f/]*+{_NAME}(?:{_EQUALS}(?:{_VALUE}))?)*+)([ \t\r\n\f/]*+>)?"
COMMENT = r"<!--(?:-?>|.*?(?:--!?>|\Z))"
ATTRIBUTE = re.compile(rf"({_NAME})(?:{_EQUALS}({_VALUE}))?")
