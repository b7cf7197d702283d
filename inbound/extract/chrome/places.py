"""Chrome that is known by where it stands, in any language: mastheads, named footers, menus and polls."""

from inbound.extract.anchors.facts import LONGEST_LABEL, AnchorFacts
from inbound.extract.anchors.layout import LETTER, MASTHEAD_LINES, SHORT_MAIL, SHORTEST_SERIES, Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.chrome.words import POLLS
from inbound.extract.roles import Dropped, Roles

_LONGEST_ENTRY, _LONGEST_SEPARATOR = 30, 3  # characters
_MOST_ENTRIES = 40
_LOWEST_MENU = 6  # lines from the top
_LONGEST_ANSWER = 7  # words


def chrome_by_place(layout: Layout, anchor: AnchorFacts) -> Dropped | None:
    if (region := anchor.look.region) and region != "sponsor" and region not in layout.false_regions:
        return Dropped.MARGIN
    opens_mail = anchor.line < MASTHEAD_LINES - 1 and layout.length > SHORT_MAIL
    if opens_mail and anchor.pointer and not (anchor.bare or anchor.after):
        return Dropped.WEB_VERSION
    crowded = anchor.neighbours and max(len(anchor.before), len(anchor.after)) <= _LONGEST_SEPARATOR
    if crowded and anchor.words.count < LONGEST_LABEL and not anchor.next_link[:1].isdigit():
        runs = layout.lines[anchor.line].runs[:_MOST_ENTRIES]
        if all(len(r.text) <= _LONGEST_ENTRY if r.anchor else not LETTER.search(r.text) for r in runs):
            return Dropped.MENU
    return None


def find_menus(layout: Layout, anchors: list[AnchorFacts], known: Roles) -> Roles:
    """A menu has a cell for each link. It opens the mail, or has entries that are known to be chrome."""
    rows: list[list[AnchorFacts]] = []
    for anchor in anchors:
        short = anchor.words.count < LONGEST_LABEL and len(anchor.text) <= _LONGEST_ENTRY
        if short and anchor.shape == "alone" and not (anchor.look.heading or anchor.look.listed):
            if not (rows and rows[-1][-1].line + 1 == anchor.line and rows[-1][-1].look == anchor.look):
                rows.append([])
            rows[-1].append(anchor)
    if layout.length < SHORT_MAIL and len({a.look for a in anchors if a not in known}) == 1:
        return {}  # links like these are all that the mail has to show
    found: Roles = {}
    for row in rows:
        opens_mail = row[0].line < _LOWEST_MENU and layout.opens_box(row[0].line)
        if len(row) >= SHORTEST_SERIES and (opens_mail or sum(a in known for a in row) * 3 >= len(row)):
            found |= {a: Dropped.MENU for a in row if a not in known and not has_slug(a.target)}
    return found


def find_polls(layout: Layout, anchors: list[AnchorFacts]) -> Roles:
    """The short links straight under "What did you think of this issue?" are its answers."""
    found: Roles = {}
    last_answer = None
    for anchor in anchors:
        if anchor.before or anchor.after or anchor.words.count > _LONGEST_ANSWER or anchor.look.heading:
            continue
        above = layout.lines[anchor.line - 1].text if anchor.line else " "
        asked = above[-1] in "?？" and POLLS.occurs_in(layout.words(anchor.line - 1))
        if asked or anchor.text.startswith(("★★", "⭐⭐", "⭐\ufe0f⭐")) or anchor.line - 1 == last_answer:
            found[anchor], last_answer = Dropped.POLL, anchor.line
    return found
