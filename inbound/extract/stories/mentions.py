"""What is left once the stories are found: links cited in passing, and chrome known only by its place."""

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.roles import Dropped, Roles, Story, mention
from inbound.extract.stories.cards import Cards
from inbound.mail.model import Mail

# In characters:
_LONGEST_OPENING, _LONGEST_CLOSING = 250, 2_000
_LONGEST_NOTE, _LONGEST_SIGN_OFF = 120, 350
_LABEL_CONTEXT = 40  # with more text than this around it, a link is in a sentence
_ADDRESSING = frozenset({"our", "us", "your", "thanks", "newsletter"})


def find_mentions(mail: Mail, layout: Layout, anchors: list[AnchorFacts], cards: Cards) -> Roles:
    owners = {index: story for story, card in cards.items() for index in card}
    margins = _margins(layout, list(cards))
    roles: Roles = {}
    for anchor in anchors:
        target = anchor.target
        is_label = anchor.is_label and not anchor.bare and not _is_in_sentence(anchor)
        owner = owners.get(anchor.line)
        if _is_stray_button(anchor, is_label, on_card=owner is not None):
            roles[anchor] = Dropped.BUTTON
        elif anchor.is_label and anchor.before.endswith(("—", "–")) and not (anchor.after or anchor.bare):
            roles[anchor] = Dropped.BYLINE
        elif owner and (is_label or anchor.is_source) and not (has_slug(target) or anchor.bare):
            roles[anchor] = Dropped.CARD_PART
        elif _is_about_the_mail(mail, layout, anchor, anchor.line in margins) and not has_slug(target):
            roles[anchor] = Dropped.MARGIN
        else:
            roles[anchor] = mention(anchor, "cited in passing")
    return roles


def _is_stray_button(anchor: AnchorFacts, is_label: bool, on_card: bool) -> bool:
    """A pointer is worth keeping only for an address that can be read and that no story stands for."""
    if anchor.pointer and not anchor.bare:
        return anchor.target.opaque or (on_card and anchor.shape == "alone")
    return is_label and anchor.shape == "alone"


def _is_in_sentence(anchor: AnchorFacts) -> bool:
    if anchor.shape == "inline" and anchor.after.rstrip('*”"').endswith((".", "!", "?", "。")):
        return True
    if anchor.before[-1:].isalpha() and anchor.after[:1].islower():
        return True
    return len(anchor.before) + len(anchor.after) >= _LABEL_CONTEXT


def _is_about_the_mail(mail: Mail, layout: Layout, anchor: AnchorFacts, in_margin: bool) -> bool:
    """A short line that names the publication is. So is one in a margin, unless it cites in running text."""
    text, name = layout.lines[anchor.line].text, mail.publication or ""
    if name and (in_margin or " " in name) and len(text) < _LONGEST_SIGN_OFF and name in text:
        return True
    if not in_margin:
        return False
    if (
        layout.is_small(anchor.look)
        or anchor.pointer
        or not _ADDRESSING.isdisjoint(layout.words(anchor.line).words)
    ):
        return True
    return anchor.is_label and not (anchor.text[0].islower() and _is_in_sentence(anchor))


def _margins(layout: Layout, stories: list[Story]) -> set[int]:
    """The short lines that open a mail, and the short lines and small print after its last story."""
    lines, margins = layout.lines, set()
    room = min(_LONGEST_OPENING, layout.length // 10)
    for index in range(min((story.line for story in stories), default=len(lines))):
        if (room := room - len(lines[index].text)) < 0 or len(lines[index].text) > _LONGEST_NOTE:
            break
        margins.add(index)
    room = min(_LONGEST_CLOSING, layout.length // 4)
    for index in range(len(lines) - 1, max((story.anchor.line for story in stories), default=0), -1):
        line = lines[index]
        if (room := room - len(line.text)) < 0:
            break
        if len(line.text) < _LONGEST_SIGN_OFF:
            margins.add(index)
    return margins
