"""Untrusted text, made fit to show."""

import re

_TAG_BLOCK_IN_UTF8 = b"\xf3"
# The only emoji that are written with tag characters: the flags of England, Scotland and Wales.
_FLAGS = "|".join(
    "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in region) + "\U000e007f"
    for region in ("gbeng", "gbsct", "gbwls")
)
_FLAG_OR_TAGS = re.compile(f"({_FLAGS})|[\U000e0000-\U000e007f]+")


def printable(text: str) -> str:
    """With a space for each control, escape or invisible character."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else " " for character in text)


def may_have_tags(text: str) -> bool:
    """Many times faster than searching for them."""
    return not text.isascii() and _TAG_BLOCK_IN_UTF8 in text.encode(errors="replace")


def without_tags(text: str, mark: str = "") -> str:
    """With `mark` for each run of Unicode tag characters, which a model reads and a person cannot see."""
    return _FLAG_OR_TAGS.sub(lambda found: found[1] or mark, text) if may_have_tags(text) else text
