"""Chooses each story's byline, by comparing its card with the others."""

from collections import defaultdict

from inbound.extract.credits import Byline, possible_bylines
from inbound.extract.layout import Layout
from inbound.extract.story import Story


def find_bylines(layout: Layout, stories: list[Story]) -> dict[Story, Byline]:
    """A name counts on its own evidence, or because other stories have a name in the same slot."""
    options = {story: found for story in stories if (found := possible_bylines(layout, story))}
    if not options:
        return {}
    slots: defaultdict[object, list[Byline]] = defaultdict(list)
    for bylines in options.values():
        for byline in bylines:
            slots[byline.slot].append(byline)
    verdicts = {slot: _holds_names(bylines, len(stories)) for slot, bylines in slots.items()}
    # Of two slots, the one whose text varies more holds the writer, and the other a publication.
    variety = {slot: len({b.name for b in bylines if b.likely}) for slot, bylines in slots.items()}
    sole = len(stories) <= 2
    chosen = {}
    for story, bylines in options.items():
        credible = [
            b
            for b in bylines
            if verdicts[b.slot]
            or (
                verdicts[b.slot] is None
                and b.likely
                and (b.evidence > 0 or (sole and b.line == story.line + 1))
            )
        ]
        if credible:
            chosen[story] = max(credible, key=lambda b: (variety[b.slot], b.evidence, b.likely))
    return chosen


def _holds_names(slot: list[Byline], stories: int) -> bool | None:
    """None where there is too little to tell."""
    names = [byline.name for byline in slot if byline.likely]
    if slot[0].evidence < 0:
        return len(set(names)) > 2 and len(names) >= max(len(slot) * 0.9, stories * 0.6)
    if len(slot) > 4 and len(names) < len(slot) * 0.3:
        return False
    # One capitalised word may be a name or a rubric, and counts neither way.
    telling = [byline for byline in slot if " " in byline.name or not byline.name[0].isupper()]
    return len(names) >= max(2, stories * 0.15, len(telling) * 0.4) or None
