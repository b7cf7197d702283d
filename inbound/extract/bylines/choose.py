"""Decides once for a mail which slots of its cards hold names, and gives each story its byline."""

from collections import defaultdict

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import Layout
from inbound.extract.bylines.candidates import Byline, Evidence, possible_bylines
from inbound.extract.roles import Dropped, Roles, Story
from inbound.extract.stories.cards import Cards

_LARGE_SAMPLE = 5  # texts in a slot
_MANY_STORIES = 15
_LEAST_SHARE_OF_SLOT = 0.35
_MOST, _NEARLY_ALL = 0.5, 0.9


def find_bylines(layout: Layout, cards: Cards) -> dict[Story, Byline]:
    """A name counts on its own evidence, or because other stories have a name in the same slot."""
    options = {story: list(filter(None, possible_bylines(layout, story, cards[story]))) for story in cards}
    slots: defaultdict[object, list[Byline]] = defaultdict(list)
    for bylines in options.values():
        for byline in bylines:
            slots[byline.slot].append(byline)
    verdicts = {slot: _holds_names(bylines, len(cards)) for slot, bylines in slots.items()}
    # Of two slots, the one whose text varies more holds the writer, and the other a publication.
    variety = {slot: len({each.name for each in bylines if each.likely}) for slot, bylines in slots.items()}

    def is_credible(byline: Byline, story: Story) -> bool:
        if (verdict := verdicts[byline.slot]) is not None:
            return verdict
        under_lone_title = len(cards) <= 2 and byline.line == story.line + 1
        return byline.likely and (byline.evidence > Evidence.NONE or under_lone_title)

    def rank(byline: Byline, story: Story) -> tuple[int, Evidence, bool]:
        return variety[byline.slot], byline.evidence, (byline.line or 0) > story.line

    credible = {story: [each for each in options[story] if is_credible(each, story)] for story in cards}
    return {s: max(bylines, key=lambda each: rank(each, s)) for s, bylines in credible.items() if bylines}


def _holds_names(slot: list[Byline], stories: int) -> bool | None:
    """None where there is too little to tell."""
    names = [byline.name for byline in slot if byline.likely]
    if slot[0].evidence is Evidence.AGAINST:
        return len(set(names)) > 2 and len(names) >= max(len(slot) * _NEARLY_ALL, stories * _MOST)
    if len(slot) >= _LARGE_SAMPLE and len(names) < len(slot) * _LEAST_SHARE_OF_SLOT:
        return False
    return len(names) >= (2 if stories < _MANY_STORIES else 3) or None


def byline_links(anchors: list[AnchorFacts], bylines: dict[Story, Byline]) -> Roles:
    lines = {byline.line for byline in bylines.values()}
    names = {story.line: byline.name for story, byline in bylines.items()}
    return {a: Dropped.BYLINE for a in anchors if a.line in lines or a.text in names.get(a.line, "")}
