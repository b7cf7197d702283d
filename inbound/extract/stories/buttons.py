"""Stories whose headline is not a link: a button or a bare address leads to them."""

from bisect import bisect_right
from collections import Counter

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import SHORTEST_BLURB, Layout
from inbound.extract.anchors.pointers import READ_ON, is_pointer
from inbound.extract.chrome.words import ABOUT_THE_MAIL, ACTIONS, LABELS
from inbound.extract.roles import Dropped, Roles, Story, article
from inbound.extract.stories.titles import first_sentence, title_line
from inbound.extract.stories.words import OFFERS
from inbound.text.phrases import Words

_LONGEST_TEASER = 1_000  # characters
_HERE = frozenset({"here", "hier", "ici", "aquí", "aqui", "qui"})  # "click here" leads anywhere
_LONGEST_TAIL = 3  # characters after a "read more", such as an arrow


def follow_buttons(layout: Layout, anchors: list[AnchorFacts], earlier: list[Story]) -> Roles:
    """Gives a button the unlinked headline above it as its title, or else the text that it continues."""
    buttons = [anchor for anchor in anchors if anchor.shape != "picture" and _is_button(layout, anchor)]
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
        elif (anchor.bare or _reads_on(anchor)) and (above is None or above in found[-1:]):
            role = _after_teaser(layout, anchor, above.anchor.line if above else -1)
        if not role and above and anchor.target.opaque:
            role = Dropped.CARD_PART
        if role:
            roles[anchor] = role
        if isinstance(role, Story):
            found.append(role)
    # Among other stories, a button in words and a style of its own is a call to action.
    styles = Counter([story.anchor.style for story in found])
    lone = [story.anchor for story in found if styles[story.anchor.style] == 1 and (earlier or found[1:])]
    calls = {a for a in lone if not (a.bare or _reads_on(a) or OFFERS.opens(a.words))}
    return {anchor: role for anchor, role in roles.items() if anchor not in calls}


def _is_button(layout: Layout, anchor: AnchorFacts) -> bool:
    if anchor.is_set_apart:
        return anchor.pointer or anchor.shape == "alone"
    ends_line = len(anchor.after) <= _LONGEST_TAIL and not layout.is_small(anchor.look)
    return ends_line and is_pointer(anchor.words)


def _under_heading(layout: Layout, anchor: AnchorFacts, heading: int) -> Story | Dropped | None:
    title = layout.lines[heading].text
    blurb = " ".join(line.text for line in layout.lines[heading + 1 : anchor.line][-2:])
    if not layout.headings[heading] and ACTIONS.opens(layout.words(heading)):
        return Dropped.ACTS  # "To unsubscribe:" is no title, whatever its link says
    if not _reads_on(anchor):
        words = Words(title if anchor.pointer else f"{title} {blurb}")
        if ABOUT_THE_MAIL.occurs_in(words) or LABELS.is_all_of(words):
            return Dropped.HOUSEKEEPING
        length = sum(len(line.text) for line in layout.lines[heading + 1 : anchor.line + 1])
        if length > _LONGEST_TEASER or (len(blurb) < SHORTEST_BLURB and not anchor.pointer):
            return None  # the text is there for itself, or is no blurb
    return article(anchor, "the link under an unlinked headline", title, heading)


def _reads_on(button: AnchorFacts) -> bool:
    return button.is_label and READ_ON.opens(button.words) and _HERE.isdisjoint(button.words.words)


def _after_teaser(layout: Layout, anchor: AnchorFacts, floor: int) -> Story | None:
    if (index := anchor.line - 1) <= floor or len(teaser := layout.lines[index].text) < SHORTEST_BLURB:
        return None
    return article(anchor, "continues a teaser", first_sentence(teaser), index)
