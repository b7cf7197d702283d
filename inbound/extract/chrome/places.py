"""Chrome that is known by where it stands, in any language: menus and polls."""

from itertools import takewhile

from inbound.extract.anchors.facts import LONGEST_LABEL, AnchorFacts
from inbound.extract.anchors.layout import LETTER, SHORT_MAIL, SHORTEST_SERIES, Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.roles import Dropped, Roles

_LOWEST_MENU = 6  # lines from the top
_LONGEST_ANSWER, _MOST_ANSWERS = 6, 5  # words, and links


def find_menus(layout: Layout, anchors: list[AnchorFacts], known: Roles) -> Roles:
    """A row of short links fills a line or, with a cell for each, opens the mail or holds known chrome."""
    rows: list[list[AnchorFacts]] = []
    for anchor in anchors:
        short = anchor.words.count < LONGEST_LABEL
        parted = short and not (LETTER.search(anchor.before) or LETTER.search(anchor.after))
        if parted and not anchor.look.listed:
            if not (rows and anchor.line - rows[-1][-1].line <= 1 and rows[-1][-1].look == anchor.look):
                rows.append([])
            rows[-1].append(anchor)
    # Links like these may be all that a short mail has to show.
    all_alike = layout.length < SHORT_MAIL and len({a.look for a in anchors if a not in known}) == 1
    found: Roles = {}
    for row in rows:
        opens_mail = row[0].line < _LOWEST_MENU
        cells = len(row) >= SHORTEST_SERIES and (opens_mail or sum(a in known for a in row) * 3 >= len(row))
        if 0 < row[0].neighbours < len(row) or (cells and not all_alike):
            found |= {a: Dropped.MENU for a in row if a not in known}
    return found


def find_polls(layout: Layout, anchors: list[AnchorFacts]) -> Roles:
    """A few short links in a run, under an unlinked question late in the mail, are its answers."""
    late = [anchor for anchor in anchors if anchor.line > len(layout.lines) // 2]
    alone = {a.line: a for a in late if a.shape == "alone" and (a.is_label or not a.look.listed)}
    found: Roles = {}
    for first in [line for line in alone if layout.lines[line - 1].text[-1] in "?？"]:
        run = [alone[line] for line in takewhile(alone.__contains__, range(first, first + _MOST_ANSWERS + 1))]
        short = all(a.words.count <= _LONGEST_ANSWER and not has_slug(a.target) for a in run)
        if short and 1 < len(run) <= _MOST_ANSWERS and first - 1 not in alone and run[0].look == run[1].look:
            found |= dict.fromkeys(run, Dropped.POLL)
    return found
