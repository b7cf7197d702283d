"""Rows of short links: navigation, and the answers to a poll."""

from inbound.extract.chrome_urls import has_slug
from inbound.extract.layout import Layout
from inbound.extract.spots import Spot
from inbound.extract.words_chrome import POLLS
from inbound.text.phrases import Words

_LONGEST_ENTRY = 24
_FEWEST_ENTRIES = 3
_MASTHEAD = 6  # lines
_SHORTEST_BODY = 100
_SHORT_MAIL = 600


def drop_menus(layout: Layout, spots: list[Spot]) -> None:
    """A menu has a cell for each link. It opens the mail, or has entries that are known to be chrome."""
    rows = _rows(spots)
    if rows and layout.length < _SHORT_MAIL:
        looks = {row[0].look for row in rows}
        if all(spot.dropped or (spot.is_set_apart and spot.look in looks) for spot in spots):
            return  # links like these are all that the mail has to show
    for row in rows:
        known = sum(spot.dropped is not None for spot in row)
        top, below = row[0].line, layout.lines[row[-1].line + 1 : row[-1].line + 20]
        opens_mail = (
            top < _MASTHEAD
            and layout.leans_forward(top)
            and sum(len(line.text) for line in below) > _SHORTEST_BODY
        )
        if opens_mail or known * 3 >= len(row):
            for spot in row:
                if not (spot.dropped or (spot.target and has_slug(spot.target))):
                    spot.dropped = "in a menu"


def _rows(spots: list[Spot]) -> list[list[Spot]]:
    rows: list[list[Spot]] = []
    for spot in spots:
        if spot.shape != "alone" or len(spot.text) > _LONGEST_ENTRY or spot.words.count > 3:
            continue
        if spot.look.heading or spot.look.listed or spot.pointer:
            continue
        if rows and rows[-1][-1].line + 1 == spot.line and rows[-1][-1].look == spot.look:
            rows[-1].append(spot)
        else:
            rows.append([spot])
    return [row for row in rows if len(row) >= _FEWEST_ENTRIES]


def drop_polls(layout: Layout, spots: list[Spot]) -> None:
    """The short links straight under "What did you think of this issue?" are its answers."""
    last = -2  # the line of the last answer
    for spot in spots:
        if spot.dropped or spot.shape != "alone" or spot.words.count > 7 or spot.look.heading:
            continue
        above = layout.lines[spot.line - 1].text if spot.line else " "
        if spot.line - 1 == last or (above[-1] in "?？" and POLLS.occurs_in(Words(above))):
            spot.dropped, last = "an answer to a poll", spot.line
