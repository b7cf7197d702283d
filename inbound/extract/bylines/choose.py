"""Decides once for a mail which slots of its cards hold names, and gives each story its byline."""

from collections import defaultdict

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import Layout
from inbound.extract.bylines.candidates import Byline, Evidence, possible_bylines
from inbound.extract.roles import Dropped, Roles, Story

_LARGE_SAMPLE, _MANY_STORIES = 5, 15  # texts in a slot, and stories in a mail
_LEAST_SHARE_OF_SLOT, _MOST, _NEARLY_ALL = 0.35, 0.5, 0.9


def find_bylines(layout: Layout, stories: list[Story]) -> dict[Story, Byline]:
    """A name counts on its own evidence, or because other stories have a name in the same slot."""
    options = [(story, each) for story in stories for each in possible_bylines(layout, story) if each]
    slots: defaultdict[object, list[Byline]] = defaultdict(list)
    named: defaultdict[object, set[Story]] = defaultdict(set)
    for story, byline in options:
        slots[byline.slot].append(byline)
        if byline.likely:
            named[byline.slot].add(story)
    verdicts = {slot: _holds_names(found, len(named[slot]), len(stories)) for slot, found in slots.items()}
    # Of two slots, the one whose text varies more holds the writer, and the other a publication.
    variety = {slot: len({each.name for each in bylines if each.likely}) for slot, bylines in slots.items()}
    options.sort(key=lambda one: (-variety[one[1].slot], -one[1].evidence))
    chosen: dict[Story, Byline] = {}
    for story, byline in options:
        vouched = byline.likely and byline.evidence > Evidence.NONE
        if len(stories) > 2 and len(slots[byline.slot]) == 1 and byline.line in range(story.line):
            continue  # above one title of many, a name signs the issue
        if vouched if verdicts[byline.slot] is None else verdicts[byline.slot]:
            chosen.setdefault(story, byline)
    return chosen


def _holds_names(slot: list[Byline], named: int, stories: int) -> bool | None:
    """None where there is too little to tell. `named` counts stories: one card's lines may be a table."""
    names = [byline.name for byline in slot if byline.likely]
    if slot[0].evidence is Evidence.AGAINST:
        return len(set(names)) > 2 and len(names) >= max(len(slot) * _NEARLY_ALL, stories * _MOST)
    if len(slot) >= _LARGE_SAMPLE and len(names) < len(slot) * _LEAST_SHARE_OF_SLOT:
        return False
    return named >= (2 if stories < _MANY_STORIES else 3) or None


def byline_links(anchors: list[AnchorFacts], bylines: dict[Story, Byline]) -> Roles:
    names = {byline.line or story.line: byline.name for story, byline in bylines.items()}
    return {a: Dropped.BYLINE for a in anchors if a.text and a.text in names.get(a.line, "")}
