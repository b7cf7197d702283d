"""Unicode as a disguise: letters that pass for others, and characters that show nothing."""

import re
import unicodedata

from inbound.text.clean import may_have_tags

# Invisible padding, and the accents that decomposition splits off.
_UNSEEN = re.compile(
    "[\u00ad\u0300-\u036f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u2800\u3164\ufe00-\ufe0f\ufeff]+"
)
_LATIN_TWINS = str.maketrans(
    "аьсԁеһніјкӏмпорԛгѕтѵԝхуαβϲειϳκηορτυνωχγıɑɡɩłøđօսո",
    "abcdehhijklmnopqrstvwxyabceijknoptuvwxyiagilodoun",
)
_HAS_TWIN = re.compile("[\u0100-\u058f\u00f8]")

# Scripts that one language writes side by side (Unicode TS 39, "highly restrictive").
_SCRIPT_FAMILIES = (
    {"LATIN", "CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA"},
    {"LATIN", "CJK", "IDEOGRAPHIC", "HANGUL"},
    {"LATIN", "CJK", "IDEOGRAPHIC", "BOPOMOFO"},
)

_TAG_BLOCK = 0xE0000
_TAGS = re.compile("[\U000e0020-\U000e007e]+")
# A region's flag, such as Scotland's, is a black flag and the region's code in tag characters.
_FLAG = re.compile(
    "\U0001f3f4[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,4}\U000e007f"
)
_MOST_FLAGS = 6  # More kinds than this could spell a message.
_UNTAG = {_TAG_BLOCK + code: code for code in range(0x20, 0x7F)}


def fold(text: str) -> str:
    """The text in lower case, without padding or accents, and with Latin letters for their twins."""
    if text.isascii():
        return text.lower()
    text = text.replace("\ufdfa", " ")  # One ligature that would decompose into 18 characters.
    text = _UNSEEN.sub("", unicodedata.normalize("NFKD", text)).lower()
    return text.translate(_LATIN_TWINS) if _HAS_TWIN.search(text) else text


def mixes_scripts(label: str) -> bool:
    scripts = {unicodedata.name(char, "").partition(" ")[0] for char in label if char.isalpha()}
    return len(scripts) > 1 and not any(scripts <= family for family in _SCRIPT_FAMILIES)


def tag_text(text: str) -> str:
    """What the text's tag characters spell, flags aside."""
    if not may_have_tags(text):
        return ""
    if len(set(_FLAG.findall(text))) <= _MOST_FLAGS:
        text = _FLAG.sub("", text)
    return "".join(_TAGS.findall(text)).translate(_UNTAG)
