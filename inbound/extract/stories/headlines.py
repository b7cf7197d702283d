"""Stories whose headline is a link."""

import re
from collections import Counter

from inbound.extract.anchors.facts import LONGEST_LABEL, AnchorFacts
from inbound.extract.anchors.layout import SHORT_MAIL, SHORTEST_SERIES, SIZE_STEP, Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.roles import Roles, Story, article, mention
from inbound.extract.stories.card_parts import find_card_parts, find_details, without_buttons

_TIMESTAMP = re.compile(r".{0,20}(?:\d:\d\d\b.{0,20}\b20\d\d|\b20\d\d\b.{0,20}\d:\d\d).{0,20}")
_SIGNED_WITH_HANDLE = re.compile(r".{0,60}@\w{2,30}")
_SIBLING_DISTANCE = 6  # lines
_SHORTEST_HEADLINE, _LONGEST_HEADLINE = 25, 300  # characters
_TITLE_SCALE = 1.5  # times the size of the text


def find_headlines(layout: Layout, anchors: list[AnchorFacts], earlier: list[Story]) -> Roles:
    roles = _embedded_posts(layout, anchors) | find_details(layout, anchors)
    candidates = [anchor for anchor in anchors if anchor not in roles and _may_be_headline(layout, anchor)]
    # "Read the room" is a title where other headings of its style are.
    styles = {anchor.style for anchor in candidates if anchor.look.heading and not anchor.pointer}
    candidates = [anchor for anchor in candidates if not anchor.pointer or anchor.style in styles]
    roles |= find_card_parts(layout, candidates)
    candidates = without_buttons(layout, [anchor for anchor in candidates if anchor not in roles])

    essay, smallest = layout.is_essay(len(candidates)), layout.body_size - SIZE_STEP
    members = Counter([anchor.style for anchor in candidates])
    long_ones = {anchor for anchor in candidates if _is_long(anchor)}
    titled = Counter([anchor.style for anchor in long_ones])
    for number, anchor in enumerate(candidates):
        look, long = anchor.look, anchor in long_ones
        # Scattered through an essay, links that open a paragraph are no series.
        reach = 1 if essay and anchor.shape == "leading" else _SIBLING_DISTANCE
        near = any(_is_sibling(anchor, other, reach) for other in candidates[max(number - 1, 0) : number + 2])
        huge = look.heading or look.size >= layout.body_size * _TITLE_SCALE
        headed = anchor.text[0].isupper() and layout.headings[anchor.line - 1]
        cited = essay or anchor.before.endswith(":")  # as after "Source:"
        if layout.is_large(look) and (huge or members[anchor.style] > 1 or long or not essay):
            reason = "a headline that stands out"
        elif _is_in_series(layout, anchor, near, members[anchor.style], titled[anchor.style]):
            reason = "one of a series of headlines"
        elif layout.length < SHORT_MAIL or (long and (headed or not cited) and look.size >= smallest):
            reason = "a link on a line of its own"
        else:
            continue
        title = layout.lines[anchor.line].text if anchor.shape == "inline" else anchor.text
        roles[anchor] = article(anchor, reason, title)
    return roles


def _embedded_posts(layout: Layout, anchors: list[AnchorFacts]) -> Roles:
    """A quoted social post opens with a linked line that ends in its writer's handle."""
    texts = [anchor for anchor in anchors if anchor.shape != "picture"]
    signed = [anchor.element for anchor in texts if "@" in anchor.element.text and not anchor.look.heading]
    quoted = {link.href for link in signed if _SIGNED_WITH_HANDLE.fullmatch(layout.lines[link.first].text)}
    return {anchor: mention(anchor, "an embedded post") for anchor in texts if anchor.element.href in quoted}


def _may_be_headline(layout: Layout, anchor: AnchorFacts) -> bool:
    if anchor.look.heading and anchor.shape != "picture":
        if anchor.shape == "inline":  # a part of a heading may carry the link for all of it
            return bool(layout.headings[anchor.line]) and not (anchor.neighbours or anchor.pointer)
        return not anchor.bare
    dated = ":" in anchor.text and _TIMESTAMP.fullmatch(anchor.text)
    return anchor.is_set_apart and not (anchor.pointer or dated) and len(anchor.text) <= _LONGEST_HEADLINE


def _is_long(anchor: AnchorFacts) -> bool:
    """Long enough to be a title on its own merit."""
    long = anchor.words.count >= LONGEST_LABEL or len(anchor.text) > _SHORTEST_HEADLINE
    return long or has_slug(anchor.target)


def _is_sibling(one: AnchorFacts, other: AnchorFacts, reach: int) -> bool:
    return one.style == other.style and one.text != other.text and abs(one.line - other.line) <= reach


def _is_in_series(layout: Layout, anchor: AnchorFacts, has_sibling: bool, members: int, titled: int) -> bool:
    if _is_long(anchor):
        return has_sibling or (titled > SHORTEST_SERIES and layout.stands_out(anchor.look))
    described = anchor.shape == "leading" and len(anchor.after) > _SHORTEST_HEADLINE
    series = members >= SHORTEST_SERIES and (titled * 3 >= members or layout.stands_out(anchor.look))
    return has_sibling and (described or series)
