"""Chrome that is known by where it stands, in any language: menus and polls."""

from inbound.extract.anchors.facts import LONGEST_LABEL, AnchorFacts
from inbound.extract.anchors.layout import LETTER, SHORT_MAIL, SHORTEST_SERIES, Layout
from inbound.extract.chrome.words import POLLS
from inbound.extract.roles import Dropped, Roles

_LONGEST_ENTRY = 30  # characters
_LOWEST_MENU = 6  # lines from the top
_LONGEST_ANSWER = 7  # words


def find_menus(layout: Layout, anchors: list[AnchorFacts], known: Roles) -> Roles:
    """A row of short links fills a line or, with a cell for each, opens the mail or holds known chrome."""
    rows: list[list[AnchorFacts]] = []
    for anchor in anchors:
        short = anchor.words.count < LONGEST_LABEL and len(anchor.text) <= _LONGEST_ENTRY
        parted = short and not (LETTER.search(anchor.before) or LETTER.search(anchor.after))
        if parted and not anchor.look.listed:
            if not (rows and anchor.line - rows[-1][-1].line <= 1 and rows[-1][-1].look == anchor.look):
                rows.append([])
            rows[-1].append(anchor)
    # Links like these may be all that a short mail has to show.
    all_alike = layout.length < SHORT_MAIL and len({a.look for a in anchors if a not in known}) == 1
    found: Roles = {}
    for row in rows:
        opens_mail = row[0].line < _LOWEST_MENU and layout.opens_box(row[0].line)
        cells = len(row) >= SHORTEST_SERIES and (opens_mail or sum(a in known for a in row) * 3 >= len(row))
        if 0 < row[0].neighbours < len(row) or (cells and not all_alike):
            found |= {a: Dropped.MENU for a in row if a not in known}
    return found


def find_polls(layout: Layout, anchors: list[AnchorFacts]) -> Roles:
    """The short links straight under "What did you think of this issue?" are its answers."""
    found: Roles = {}
    last_answer = None
    for anchor in anchors:
        if anchor.before or anchor.after or anchor.words.count > _LONGEST_ANSWER:
            continue
        above = layout.lines[anchor.line - 1].text if anchor.line else " "
        asked = above[-1] in "?？" and POLLS.occurs_in(layout.words(anchor.line - 1))
        if asked or anchor.line - 1 == last_answer:
            found[anchor], last_answer = Dropped.POLL, anchor.line
    return found
