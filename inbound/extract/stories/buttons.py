"""Stories whose headline is not a link: a button or a bare address leads to them."""

from bisect import bisect_right

from inbound.extract.anchors.facts import LONGEST_LABEL, AnchorFacts
from inbound.extract.anchors.layout import SHORTEST_BLURB, Layout
from inbound.extract.anchors.pointers import READ_ON, is_pointer
from inbound.extract.chrome.words import ACTIONS, HOUSEKEEPING, LABELS
from inbound.extract.roles import Dropped, Roles, Story, article
from inbound.extract.stories.titles import first_sentence, reach, title_line
from inbound.text.phrases import Words

_LONGEST_BUTTON = 14  # words
_LONGEST_TEASER = 1_000  # characters
_HERE = frozenset({"here", "hier", "ici", "aquí", "aqui", "qui"})  # "click here" leads anywhere
_LONGEST_TAIL = 3  # characters after a "read more", such as an arrow
_LONGEST_NOTE = 20  # and after an address in plain text


def follow_buttons(layout: Layout, anchors: list[AnchorFacts], earlier: list[Story]) -> Roles:
    """Folds each button into the linked headline above it, or gives it the unlinked one as its title."""
    starts = [story.line for story in earlier]
    roles: Roles = {}
    found: list[Story] = []
    for anchor in anchors:
        if not _is_button(layout, anchor):
            continue
        position = bisect_right(starts, anchor.line)
        owners = [*earlier[max(position - 1, 0) : position], *found[-1:]]
        above = max(owners, key=lambda story: story.anchor.line, default=None)
        role: Story | Dropped | None
        if (heading := title_line(layout, anchor, above)) is not None:
            role = _under_heading(layout, anchor, heading)
        elif above and _is_in_reach(anchor, above):  # a link that is known to lead elsewhere stays
            same = anchor.target.opaque or anchor.target.url_hash == above.anchor.target.url_hash
            role = Dropped.CARD_PART if same else None
        else:
            role = _after_teaser(layout, anchor)
        if role:
            roles[anchor] = role
        if isinstance(role, Story):
            found.append(role)
    return roles


def _is_button(layout: Layout, anchor: AnchorFacts) -> bool:
    if anchor.shape == "picture":
        return False
    if anchor.shape != "inline":
        return anchor.pointer or (anchor.shape == "alone" and anchor.words.count <= _LONGEST_BUTTON)
    if layout.plain and anchor.bare:
        opens_line = not any(map(str.isalpha, anchor.before)) and len(anchor.after) < _LONGEST_NOTE
        headed = any(layout.headings[max(anchor.line - 2, 0) : anchor.line]) and anchor.neighbours < 2
        if opens_line or headed:
            return True
    in_caption = layout.is_small(anchor.look) and not _reads_on(anchor)
    if not anchor.pointer or len(anchor.after) > _LONGEST_TAIL or in_caption:
        return False
    # "… and so it ended. Read more", or "The full story is here."
    return not anchor.before[-1:].isalpha() or anchor.words.unspaced or is_pointer(Words(anchor.before))


def _is_in_reach(anchor: AnchorFacts, story: Story) -> bool:
    has_button = story.anchor.line != story.line
    return anchor.line - story.anchor.line <= (1 if has_button else reach(anchor))


def _under_heading(layout: Layout, anchor: AnchorFacts, heading: int) -> Story | Dropped | None:
    title = layout.lines[heading].text
    blurb = " ".join(line.text for line in layout.lines[heading + 1 : anchor.line][-2:])
    words = Words(title if anchor.pointer else f"{title} {blurb}")
    about_mail = ACTIONS.occurs_in(words) or HOUSEKEEPING.occurs_in(words) or LABELS.is_all_of(words)
    if about_mail and not _reads_on(anchor):
        return Dropped.HOUSEKEEPING
    if not anchor.pointer and (len(blurb) < SHORTEST_BLURB or blurb.endswith(":")):
        return None
    length = sum(len(line.text) for line in layout.lines[heading + 1 : anchor.line + 1])
    if length > _LONGEST_TEASER and not (_reads_on(anchor) or layout.plain):
        return None  # the text is there for itself
    return article(anchor, "the link under an unlinked headline", title, heading)


def _reads_on(button: AnchorFacts) -> bool:
    words = button.words
    return READ_ON.opens(words) and words.count < LONGEST_LABEL and _HERE.isdisjoint(words.words)


def _after_teaser(layout: Layout, anchor: AnchorFacts) -> Story | None:
    """With no headline, a "read more" is titled by the first sentence of the text that it continues."""
    index = anchor.line if anchor.before else anchor.line - 1
    teaser = layout.lines[index]
    ends_item = anchor.bare and teaser.runs[0].look.listed
    if index < 0 or not (_reads_on(anchor) or ends_item) or len(teaser.text) < SHORTEST_BLURB:
        return None
    return article(anchor, "continues a teaser", first_sentence(teaser.text), index)
