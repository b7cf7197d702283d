"""What shows a line to be an item of a list: a bullet, a number, a bold opening, or only its links."""

import re
from itertools import groupby
from typing import Literal

from inbound.mail.body.document import Line

Marker = Literal["bullet", "number", "lead", "link"]

_NUMBER = re.compile(r"\W{0,3}\d{1,2}(?:[.)/:] |[、．\ufe0f])")
_OPENING_SIGNS = "“\"‘'([«„$#@"
_LONGEST_PARAGRAPH = 450  # characters, of an item that has only its links to show


def find_lists(lines: list[Line], headings: list[float]) -> list[tuple[Marker, list[int]]]:
    """Runs of lines with one marker. Numbered lines are one list, whatever stands between them."""
    markers = list(map(_marker, lines, headings))
    lists: list[tuple[Marker, list[int]]] = [
        (marker, list(run))
        for marker, run in groupby(range(len(lines)), markers.__getitem__)
        if marker and marker != "number"
    ]
    return [*lists, ("number", [index for index, marker in enumerate(markers) if marker == "number"])]


def _marker(line: Line, heading: float) -> Marker | None:
    runs, opening = line.runs, line.text[0]
    linked = len(runs) > 1 and any(run.anchor for run in runs)
    if heading and not (linked or runs[0].anchor):
        return None
    if not opening.isalpha() and _NUMBER.match(line.text):
        return "number"
    if runs[0].look.listed or not (opening.isalnum() or opening in _OPENING_SIGNS):
        return "bullet"
    if runs[0].look.bold and not runs[-1].look.bold:
        return "lead"
    return "link" if linked and len(line.text) <= _LONGEST_PARAGRAPH else None
