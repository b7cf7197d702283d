"""The little CSS that matters here: how large and bold text is, and whether it can be seen."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from inbound.mail.body.document import Look

_PROPERTY = re.compile(
    r"(?:^|;)\s*+(font(?:-size|-weight)?|color|background(?:-color|-image)?|display|visibility|opacity|overflow"
    r"|(?:max-)?(?:height|width)|position|left|top|text-indent|margin-left|clip)\s*+:\s*+([^;!]*)"
)
_LENGTH = re.compile(r"(-?(?:\d{1,6}(?:\.\d*)?|\.\d+))(px|pt|r?em|%)?")
_FONT_SIZE = re.compile(r"(?<![\d.])[\d.]{1,8}(?:px|pt|r?em|%)")
_RGB = re.compile(r"rgba?\(\s*(\d{1,3})[\s,]+(\d{1,3})[\s,]+(\d{1,3})(?:[\s,/]+([\d.]+))?")
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
_STATEMENT = re.compile(r"@(?:import|charset)[^;{]*+;?")
_SIMPLE_SELECTOR = re.compile(r"body|[a-z0-9]*[.#][\w-]+")
_PIXELS = {"": 1.0, "px": 1.0, "pt": 4 / 3, "rem": 16.0, "em": 16.0, "%": 0.16}
_SIZE_WORDS = {
    "xx-small": "9",
    "x-small": "10",
    "small": "13",
    "medium": "16",
    "large": "18",
    "x-large": "24",
}
_FONT_TAG_SIZES = {"1": "10", "2": "13", "3": "16", "4": "18", "5": "24", "6": "32", "7": "48"}
_COLOUR_WORDS = {"white": "#ffffff", "black": "#000000"}
HEX_COLOUR = re.compile(r"#[0-9a-f]{6}")
_UNSEEN_CONTRAST = 8
_OFF_SCREEN = -500
_LEGIBLE_SIZE = 3
_LONGEST_STYLE, _LONGEST_SHEET = 2_000, 40_000  # these bound what the memos below hold

# The attributes that `restyle` reads, besides "style" and "class".
OTHER_STYLING = frozenset({"id", "size", "color", "bgcolor", "background", "hidden"})

_TAG_STYLES = {
    "h1": "font-size:2em;font-weight:bold",
    "h2": "font-size:1.5em;font-weight:bold",
    "h3": "font-size:1.17em;font-weight:bold",
    **dict.fromkeys(("h4", "h5", "h6", "b", "strong"), "font-weight:bold"),
    **dict.fromkeys(("small", "sup", "sub"), "font-size:83%"),
    "big": "font-size:120%",
    "a": "color:#0000ee",
}
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_REGION = re.compile(r"footer|unsubscribe|social|sponsor|advert|(?<![a-z])nav(?:bar|igation)?(?![a-z])")
_REGIONS = {"unsubscribe": "footer", "advert": "sponsor", "nav": "navigation", "navbar": "navigation"}
_NOT_A_REGION = re.compile(
    r"(?:card|post|article|story|item|quote|tweet|embed|has|with|no)[-_]*(?:footer|social)"
)


class _Style(NamedTuple):
    size: float | None
    relative: bool
    bold: bool | None
    colour: str | None
    background: str | None
    removed: bool
    invisible: bool | None


def is_unseen(look: Look, linked: bool) -> bool:
    # A button's fill often comes from CSS that is not read here, so a link is never judged by colour.
    return look.removed or look.invisible or look.size < _LEGIBLE_SIZE or (look.faint and not linked)


def read_sheet(css: str) -> Mapping[str, str]:
    """Declarations, each after a ";", by simple selector. Media queries may not hold, and are left out."""
    return _rules(css) if len(css) <= _LONGEST_SHEET else _rules.__wrapped__(css)


@lru_cache(maxsize=128)  # a publication sends the same sheet with every issue
def _rules(css: str) -> Mapping[str, str]:
    rules: dict[str, str] = {}
    depth = 0
    css = _STATEMENT.sub("", _COMMENT.sub("", css).lower()).replace("<!--", "").replace("-->", "")
    for rule in css.split("}")[:-1]:
        opened = rule.count("{")
        if opened == 1 and not depth:
            selectors, _, text = rule.partition("{")
            for selector in map(str.strip, selectors.split(",")):
                if _SIMPLE_SELECTOR.fullmatch(selector):
                    declarations = f"{rules.get(selector, '')};{text[:_LONGEST_STYLE]}"[-_LONGEST_STYLE:]
                    rules[selector] = ";" + declarations.lstrip(";")
        elif opened or depth:
            depth += opened - 1
    return rules


def restyle(look: Look, tag: str, attributes: Mapping[str, str | None], sheet: Mapping[str, str]) -> Look:
    """The look inside an element, given the look around it."""
    get = attributes.get
    css = _TAG_STYLES.get(tag, "")
    if tag == "font":
        css = f"font-size:{_FONT_TAG_SIZES.get(get('size') or '', '')};color:{get('color') or ''}"
    if fill := "url(" if get("background") else get("bgcolor"):
        css += f";background:{fill}"
    classes, identifier, region = get("class") or "", get("id") or "", ""
    if tag == "body":
        css += sheet.get(tag, "")
    elif classes or identifier or tag in ("footer", "nav"):
        region = _region(f"{tag} {classes} {identifier}"[:_LONGEST_STYLE])
    if sheet and classes:
        for name in classes.lower().split()[:20]:
            css += sheet.get(f"{tag}.{name}") or sheet.get(f".{name}", "")
    if sheet and identifier:
        css += sheet.get(f"{tag}#{identifier.lower()}") or sheet.get(f"#{identifier.lower()}", "")
    css = f"{css};{get('style') or ''}" if css else get("style") or ""
    style = _parse(css) if len(css) <= _LONGEST_STYLE else _parse.__wrapped__(css)
    return _inherit(look, style, tag in _HEADINGS, tag == "li", region, "hidden" in attributes)


_look = lru_cache(maxsize=8192)(Look)  # equal looks are one object, since the walk remembers them by identity


@lru_cache(maxsize=8192)
def _inherit(look: Look, style: _Style, heading: bool, listed: bool, region: str, hidden: bool) -> Look:
    size = look.size if style.size is None else style.size * look.size / 16 if style.relative else style.size
    colour = look.colour if style.colour is None else style.colour
    background = look.background if style.background is None else style.background
    return _look(
        min(size, 200.0),
        look.bold if style.bold is None else style.bold,
        look.heading or heading,
        look.listed or listed,
        region or look.region,
        colour,
        background,
        _blend(colour, background),
        look.removed or style.removed or hidden,
        look.invisible if style.invisible is None else style.invisible,
    )


def _blend(colour: str, background: str) -> bool:
    if not (HEX_COLOUR.fullmatch(colour) and HEX_COLOUR.fullmatch(background)):
        return colour in (background, "transparent")
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(background[1:]), strict=True)
    return all(abs(ink - paper) <= _UNSEEN_CONTRAST for ink, paper in channels)


@lru_cache(maxsize=8192)
def _region(names: str) -> str:
    found = _REGION.search(_NOT_A_REGION.sub("", names.lower()))
    return _REGIONS.get(found[0], found[0]) if found else ""


def read_declarations(css: str) -> list[tuple[str, str]]:
    """The names and values of those that matter here."""
    return _PROPERTY.findall(css.lower())


@lru_cache(maxsize=8192)
def _parse(css: str) -> _Style:
    values = {name: value.strip() for name, value in read_declarations(css)}
    font = values.get("font", "")
    shorthand = _FONT_SIZE.search(font)
    size = values.get("font-size") or (shorthand[0] if shorthand else "")
    weight = values.get("font-weight", "bold" if "bold" in font else "inherit")
    fill = values.get("background-color") or values.get("background", "")
    pictured = "(" in values.get("background-image", "") or "url(" in values.get("background", "")
    background = _colour(fill)
    return _Style(
        size=_pixels(_SIZE_WORDS.get(size, size)),
        relative=size.endswith(("em", "%")) and not size.endswith("rem"),
        bold=None if weight == "inherit" else weight in ("bold", "bolder", "600", "700", "800", "900"),
        colour=_colour(values.get("color", "")),
        background="" if pictured else None if background == "transparent" else background,
        removed=_is_removed(values),
        invisible=values["visibility"] in ("hidden", "collapse") if "visibility" in values else None,
    )


def _is_removed(values: Mapping[str, str]) -> bool:
    def any_at_most(limit: float, *names: str) -> bool:
        lengths = (_pixels(values[name]) for name in names if name in values)
        return any(length is not None and length <= limit for length in lengths)

    placed = values.get("position") in ("absolute", "fixed", "relative")
    return (
        values.get("display") == "none"
        or any_at_most(0.05, "opacity")
        or any_at_most(_OFF_SCREEN, "text-indent", "margin-left")
        or (
            values.get("overflow") == "hidden"
            and any_at_most(1, "height", "max-height", "width", "max-width")
        )
        or (
            placed
            and (any_at_most(_OFF_SCREEN, "left", "top") or values.get("clip", "").startswith("rect(0"))
        )
    )


def _pixels(value: str) -> float | None:
    length = _LENGTH.match(value)
    return float(length[1]) * _PIXELS[length[2] or ""] if length else None


def _colour(value: str) -> str | None:
    if rgb := _RGB.match(value):
        clear = rgb[4] and not rgb[4].strip("0.")
        return "transparent" if clear else "#" + "".join(f"{int(part):02x}" for part in rgb.groups()[:3])
    word = value.partition(" ")[0][:30]
    if len(word) == 4 and word[0] == "#":
        return "#" + "".join(digit * 2 for digit in word[1:])
    return None if word in ("", "inherit", "none", "initial", "unset") else _COLOUR_WORDS.get(word, word)
