"""A mail's body as a reader sees it: lines of styled text, and the anchors in them."""

import re
from dataclasses import dataclass, field

# Soft hyphens and zero-width padding. A joiner after a letter or emoji stays: some scripts need it.
_PADS = "\u00ad\u034f\u200b\u200c\u200d\u2060\ufeff"
_PADDING = re.compile(rf"[{_PADS}](?<![^\0-\u05ff\s\u200b-\u2060\ufeff][\u200c\u200d])")


_SLICE = 50_000
_SLICES = re.compile(rf".{{1,{_SLICE}}}\S*", re.S)


def unpadded(text: str) -> str:
    for pad in _PADS:  # far quicker to look for than the pattern
        if pad in text:
            return _PADDING.sub("", text)
    return text


def single_spaced(text: str) -> str:
    text = text.strip()
    if text.isprintable() and "  " not in text:  # of all white space, only " " is printable
        return text
    if len(text) < _SLICE:
        return " ".join(text.split())
    # Megabytes split at once would take twenty times their size.
    return " ".join(filter(None, (" ".join(piece[0].split()) for piece in _SLICES.finditer(text))))


def tidy(text: str) -> str:
    """The text as it is shown: single spaces, and no padding."""
    return single_spaced(text if text.isascii() else unpadded(text))


@dataclass(frozen=True, slots=True)
class Look:
    """What a piece of text inherits from the elements around it."""

    size: float = 16.0  # in pixels
    bold: bool = False
    heading: bool = False
    listed: bool = False  # in a list item
    region: str = ""  # "footer", "social", "navigation" or "sponsor", by a container's name
    colour: str = "#000000"
    background: str = "#ffffff"  # "" over a picture
    faint: bool = False  # the two colours are all but the same
    removed: bool = False  # hidden in a way that no descendant can undo
    invisible: bool = False


@dataclass(slots=True, eq=False)
class Anchor:
    """A link. `first` and `last` index the lines of its text; one without text lies before line `first`."""

    href: str
    look: Look
    first: int
    last: int = -1
    text: str = ""
    alt: str | None = None  # None without a picture
    width: int | None = None  # of the picture, where it is stated


@dataclass(slots=True)
class Run:
    """Text of one look, never blank, with its spacing as written."""

    text: str
    look: Look
    anchor: Anchor | None


@dataclass(slots=True)
class Line:
    """A paragraph, cell or heading, or the part of one between two breaks."""

    text: str
    runs: list[Run]
    shared_depth: int  # of the element that it shares with the line before: the deeper, the closer


@dataclass(frozen=True, slots=True)
class Document:
    lines: list[Line] = field(default_factory=list)
    anchors: list[Anchor] = field(default_factory=list)
    hidden_text: list[str] = field(default_factory=list)
    plain: bool = False  # read from the text part

    @property
    def visible_text(self) -> str:
        return "\n".join([line.text for line in self.lines])
