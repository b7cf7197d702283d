"""What is left once the stories are found: links cited in passing, and chrome known only by its place."""

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.roles import Dropped, Owners, Roles, Story, mention
from inbound.mail.model import Mail

_LONGEST_OPENING, _LONGEST_CLOSING, _LONGEST_SIGN_OFF = 250, 2_000, 350  # characters
_SHORTEST_SENTENCE = 40  # around a link
_ADDRESSING = frozenset({"our", "us", "your", "thanks", "newsletter"})


def find_mentions(mail: Mail, layout: Layout, anchors: list[AnchorFacts], owners: Owners) -> Roles:
    margins = _margins(layout, list(owners.values()))
    return {
        anchor: _why_dropped(mail, layout, anchor, owners.get(anchor.line), anchor.line in margins)
        or mention(anchor, "cited in passing")
        for anchor in anchors
    }


def _why_dropped(
    mail: Mail, layout: Layout, anchor: AnchorFacts, owner: Story | None, in_margin: bool
) -> Dropped | None:
    if anchor.shape == "picture":
        return Dropped.PICTURE
    text, name = layout.lines[anchor.line].text, mail.publication or ""
    in_sentence = len(anchor.before + anchor.after) >= _SHORTEST_SENTENCE or "." in anchor.after
    is_label = anchor.is_label and not in_sentence
    # A pointer is worth keeping only for an address that can be read.
    pointer = anchor.pointer and not anchor.bare
    if (pointer and anchor.target.opaque) or (anchor.shape == "alone" and is_label):
        return Dropped.BUTTON
    if anchor.is_label and anchor.before.endswith(("—", "–")) and not anchor.after:
        return Dropped.BYLINE
    if has_slug(anchor.target):
        return None
    if owner and not anchor.bare and (is_label or anchor.is_source):
        return Dropped.CARD_PART
    if name and " " in name and len(text) < _LONGEST_SIGN_OFF and name in text:
        return Dropped.MARGIN  # a line about the publication
    if not in_margin:
        return None
    addressed = not _ADDRESSING.isdisjoint(layout.words(anchor.line).words)
    named = anchor.is_label and not (anchor.text[0].islower() and in_sentence)
    return Dropped.MARGIN if addressed or named or layout.is_small(anchor.look) else None


def _margins(layout: Layout, stories: list[Story]) -> set[int]:
    """The short lines that open a mail, and the short lines and small print after its last story."""
    lines, margins = layout.lines, set()
    room = min(_LONGEST_OPENING, layout.length // 10)
    for index in range(stories[0].line if stories else len(lines)):
        if (room := room - len(lines[index].text)) < 0:
            break
        margins.add(index)
    room = min(_LONGEST_CLOSING, layout.length // 4)
    for index in range(len(lines) - 1, stories[-1].anchor.line if stories else 0, -1):
        if (room := room - len(lines[index].text)) < 0:
            break
        margins.add(index)
    return {index for index in margins if len(lines[index].text) < _LONGEST_SIGN_OFF}
