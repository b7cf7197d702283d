"""Stories whose headline is not a link: a button or a bare address leads to them."""

from bisect import bisect_right

from inbound.extract.anchors.facts import LONGEST_LABEL, AnchorFacts
from inbound.extract.anchors.layout import LETTER, SHORTEST_BLURB, SHORTEST_SERIES, Layout
from inbound.extract.anchors.pointers import READ_ON
from inbound.extract.chrome.words import ABOUT_THE_MAIL, LABELS
from inbound.extract.roles import Dropped, Roles, Story, article
from inbound.extract.stories.titles import first_sentence, title_line
from inbound.text.phrases import Words

_LONGEST_BUTTON = 14  # words
_CARD_LINES = 6
_LONGEST_TEASER = 1_000  # characters
_HERE = frozenset({"here", "hier", "ici", "aquí", "aqui", "qui"})  # "click here" leads anywhere
_LONGEST_TAIL = 3  # characters after a "read more", such as an arrow


def follow_buttons(layout: Layout, anchors: list[AnchorFacts], earlier: list[Story]) -> Roles:
    """Gives a button the unlinked headline above it as its title, or else the text that it continues."""
    buttons = [anchor for anchor in anchors if anchor.shape != "picture" and _is_button(layout, anchor)]
    addresses = sum(button.bare for button in buttons) >= SHORTEST_SERIES
    starts = [story.line for story in earlier]
    roles: Roles = {}
    found: list[Story] = []
    for anchor in buttons:
        position = bisect_right(starts, anchor.line)
        owners = [*earlier[max(position - 1, 0) : position], *found[-1:]]
        above = max(owners, key=lambda story: story.anchor.line, default=None)
        role: Story | Dropped | None = None
        if (heading := title_line(layout, anchor, above)) is not None:
            role = _under_heading(layout, anchor, heading)
        elif (above is None or above in found[-1:]) and (_reads_on(anchor) or (anchor.bare and addresses)):
            role = _after_teaser(layout, anchor, above.anchor.line if above else -1)
        if not role and above and anchor.target.opaque and anchor.line - above.anchor.line <= _CARD_LINES:
            role = Dropped.CARD_PART
        if role:
            roles[anchor] = role
        if isinstance(role, Story):
            found.append(role)
    return roles


def _is_button(layout: Layout, anchor: AnchorFacts) -> bool:
    if anchor.is_set_apart:
        return anchor.pointer or (anchor.shape == "alone" and anchor.words.count <= _LONGEST_BUTTON)
    if layout.plain and anchor.bare:
        headed = any(layout.headings[max(anchor.line - 2, 0) : anchor.line]) and anchor.neighbours < 2
        if headed or not LETTER.search(anchor.before):
            return True
    if not anchor.pointer or len(anchor.after) > _LONGEST_TAIL:
        return False
    return not layout.is_small(anchor.look) and (not anchor.before[-1:].isalpha() or anchor.words.unspaced)


def _under_heading(layout: Layout, anchor: AnchorFacts, heading: int) -> Story | Dropped | None:
    title = layout.lines[heading].text
    blurb = " ".join(line.text for line in layout.lines[heading + 1 : anchor.line][-2:])
    if not _reads_on(anchor):
        words = Words(title if anchor.pointer else f"{title} {blurb}")
        if ABOUT_THE_MAIL.occurs_in(words) or LABELS.is_all_of(words):
            return Dropped.HOUSEKEEPING
        length = sum(len(line.text) for line in layout.lines[heading + 1 : anchor.line + 1])
        if length > _LONGEST_TEASER or (len(blurb) < SHORTEST_BLURB and not anchor.pointer):
            return None  # the text is there for itself, or is no blurb
    return article(anchor, "the link under an unlinked headline", title, heading)


def _reads_on(button: AnchorFacts) -> bool:
    words = button.words
    return READ_ON.opens(words) and words.count < LONGEST_LABEL and _HERE.isdisjoint(words.words)


def _after_teaser(layout: Layout, anchor: AnchorFacts, floor: int) -> Story | None:
    index = anchor.line if len(anchor.before) >= SHORTEST_BLURB else anchor.line - 1
    if index <= floor or len(teaser := layout.lines[index].text) < SHORTEST_BLURB:
        return None
    return article(anchor, "continues a teaser", first_sentence(teaser), index)
