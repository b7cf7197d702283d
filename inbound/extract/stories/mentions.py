"""What is left once the stories are found: links cited in passing, and chrome known only by its place."""

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.roles import Dropped, Owners, Roles, Story, mention

_LONGEST_OPENING, _LONGEST_CLOSING, _LONGEST_SIGN_OFF = 250, 2_000, 350  # characters
_SHORTEST_SENTENCE = 40  # around a link
_ADDRESSING = frozenset({"our", "us", "you", "your", "thanks", "newsletter"})


def find_mentions(publication: str, layout: Layout, anchors: list[AnchorFacts], owners: Owners) -> Roles:
    stories, end = list(owners.values()), len(layout.lines)
    opening = range(stories[0].line if stories else end)
    closing = range(end - 1, stories[-1].anchor.line if stories else 0, -1)
    margins = _first_lines(layout, opening, min(_LONGEST_OPENING, layout.length // 10))
    margins |= _first_lines(layout, closing, min(_LONGEST_CLOSING, layout.length // 4))
    return {
        anchor: _why_dropped(publication, layout, anchor, owners.get(anchor.line), anchor.line in margins)
        or mention(anchor, "cited in passing")
        for anchor in anchors
    }


def _why_dropped(
    name: str, layout: Layout, anchor: AnchorFacts, owner: Story | None, in_margin: bool
) -> Dropped | None:
    if anchor.shape == "picture":
        return Dropped.PICTURE
    text = layout.lines[anchor.line].text
    in_sentence = len(anchor.before + anchor.after) >= _SHORTEST_SENTENCE or "." in anchor.after
    # A pointer is worth keeping only for an address that can be read.
    if (anchor.pointer and anchor.target.opaque) or (anchor.shape == "alone" and anchor.is_label):
        return Dropped.BUTTON
    if has_slug(anchor.target):
        return None
    if owner and (not in_sentence or anchor.is_source):
        return Dropped.CARD_PART
    if " " in name and len(text) < _LONGEST_SIGN_OFF and name in text:
        return Dropped.MARGIN  # a line about the publication
    if not in_margin:
        return None
    addressed = not _ADDRESSING.isdisjoint(layout.words(anchor.line).words)
    named = anchor.is_label and not anchor.text[0].islower()
    return Dropped.MARGIN if addressed or named or layout.is_small(anchor.look) else None


def _first_lines(layout: Layout, lines: range, room: int) -> set[int]:
    """As many as hold no more than `room` characters."""
    found = set()
    for index in lines:
        if (room := room - len(layout.lines[index].text)) < 0:
            break
        found.add(index)
    return found
