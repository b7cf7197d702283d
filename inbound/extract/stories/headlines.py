"""Stories whose headline is a link."""

import re
from collections import Counter

from inbound.extract.anchors.facts import LONGEST_LABEL, AnchorFacts
from inbound.extract.anchors.layout import SHORT_MAIL, SHORTEST_BLURB, SHORTEST_SERIES, Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.roles import Roles, Story, article, mention
from inbound.extract.stories.card_parts import find_card_parts, find_details
from inbound.extract.stories.titles import can_title
from inbound.extract.stories.words import CALLS

_SIGNED_WITH_HANDLE = re.compile(r".{0,60}@\w{2,30}")
_SIBLING_DISTANCE = 6  # lines


def find_headlines(layout: Layout, anchors: list[AnchorFacts], earlier: list[Story]) -> Roles:
    texts = [anchor for anchor in anchors if anchor.shape != "picture"]
    roles = _embedded_posts(layout, texts) | find_details(layout, texts)
    # "Read the room" is a title where other headings of its style are.
    headed = {anchor.style for anchor in texts if anchor.look.heading and not anchor.pointer}
    candidates = [
        a for a in texts if a.is_set_apart and a not in roles and (not a.pointer or a.style in headed)
    ]
    roles |= find_card_parts(layout, candidates)
    candidates = _without_buttons(layout, [anchor for anchor in candidates if anchor not in roles])

    essay = layout.is_essay(len(candidates))
    members = Counter([anchor.style for anchor in candidates])
    long_ones = {a for a in candidates if a.words.count >= LONGEST_LABEL or has_slug(a.target)}
    titled = Counter([anchor.style for anchor in long_ones])
    # Far apart, titles are a series if each stands out or opens a section.
    marked = {a for a in long_ones if layout.stands_out(a.look) or (a.line and can_title(layout, a.line - 1))}
    scattered = Counter([anchor.style for anchor in marked])
    for number, anchor in enumerate(candidates):
        look, long, near = anchor.look, anchor in long_ones, candidates[max(number - 1, 0) : number + 2]
        # Scattered through an essay, links that open a paragraph are no series.
        reach = 1 if essay and anchor.shape == "leading" else _SIBLING_DISTANCE
        if layout.is_large(look):
            reason = "a headline that stands out"
        elif any(_is_sibling(anchor, other, reach) for other in near):
            # In a menu, the few long labels follow the many short ones.
            of_titles = titled[anchor.style] * 3 >= members[anchor.style] or layout.stands_out(look)
            is_series = long or members[anchor.style] >= SHORTEST_SERIES
            reason = "one of a series" if is_series and of_titles else ""
        elif anchor in marked and scattered[anchor.style] > SHORTEST_SERIES:
            reason = "one of a series"
        else:
            reason = "a link on a line of its own" if long and not essay else ""
        if reason or layout.length < SHORT_MAIL:
            roles[anchor] = article(anchor, reason or "a link in a short mail", anchor.text)
    return roles


def _embedded_posts(layout: Layout, anchors: list[AnchorFacts]) -> Roles:
    """A quoted social post opens with a linked line that ends in its writer's handle."""
    signed = [anchor.element for anchor in anchors if "@" in anchor.element.text]
    quoted = {link.href for link in signed if _SIGNED_WITH_HANDLE.fullmatch(layout.lines[link.first].text)}
    return {a: mention(a, "an embedded post") for a in anchors if a.element.href in quoted}


def _without_buttons(layout: Layout, candidates: list[AnchorFacts]) -> list[AnchorFacts]:
    """The majority of a series decides for all of it."""
    votes: Counter[object] = Counter()
    for anchor in candidates:
        button = anchor.shape == "alone" and _looks_like_button(layout, anchor)
        votes[anchor.style, anchor.look.colour, anchor.look.listed] += 1 if button else -1
    return [a for a in candidates if votes[a.style, a.look.colour, a.look.listed] <= 0]


def _looks_like_button(layout: Layout, anchor: AnchorFacts) -> bool:
    """It has a background of its own, calls on the reader, or follows an unlinked headline and a blurb."""
    line, look = anchor.line, anchor.look
    calls = CALLS.opens(anchor.words) and not layout.is_large(look)
    headed = line > 1 and layout.headings[line - 2] > anchor.weight and can_title(layout, line - 2)
    return (
        calls
        or layout.is_filled(line, look)
        or (headed and len(layout.lines[line - 1].text) >= SHORTEST_BLURB)
    )


def _is_sibling(one: AnchorFacts, other: AnchorFacts, reach: int) -> bool:
    return one.style == other.style and one.text != other.text and abs(one.line - other.line) <= reach
