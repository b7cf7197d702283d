"""Stories whose headline is a link."""

import re
from collections import Counter

from inbound.extract.anchors.facts import LONGEST_LABEL, AnchorFacts
from inbound.extract.anchors.layout import SHORT_MAIL, SHORTEST_BLURB, SHORTEST_SERIES, SIZE_STEP, Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.roles import Roles, Story, article, mention
from inbound.extract.stories.card_parts import find_card_parts, find_details
from inbound.extract.stories.titles import can_title
from inbound.extract.stories.words import CALLS

_SIGNED_WITH_HANDLE = re.compile(r".{0,60}@\w{2,30}")
_SIBLING_DISTANCE = 6  # lines
_SHORTEST_NOTE, _LONGEST_HEADLINE = 25, 300  # characters


def find_headlines(layout: Layout, anchors: list[AnchorFacts], earlier: list[Story]) -> Roles:
    texts = [anchor for anchor in anchors if anchor.shape != "picture"]
    roles = _embedded_posts(layout, texts) | find_details(layout, texts)
    candidates = _candidates([anchor for anchor in texts if anchor.is_set_apart and anchor not in roles])
    roles |= find_card_parts(layout, candidates)
    candidates = _without_buttons(layout, [anchor for anchor in candidates if anchor not in roles])

    essay, smallest = layout.is_essay(len(candidates)), layout.body_size - SIZE_STEP
    members = Counter([anchor.style for anchor in candidates])
    long_ones = {a for a in candidates if _is_long(a)}
    titled = Counter([anchor.style for anchor in long_ones])
    for number, anchor in enumerate(candidates):
        look, long, near = anchor.look, anchor in long_ones, candidates[max(number - 1, 0) : number + 2]
        # Scattered through an essay, links that open a paragraph are no series.
        reach = 1 if essay and anchor.shape == "leading" else _SIBLING_DISTANCE
        if layout.is_large(look):
            reason = "a headline that stands out"
        elif any(_is_sibling(anchor, other, reach) for other in near):
            series = members[anchor.style] >= SHORTEST_SERIES
            series &= titled[anchor.style] * 3 >= members[anchor.style] or layout.stands_out(look)
            reason = "one of a series" if long or series else ""
        elif long and titled[anchor.style] > SHORTEST_SERIES and layout.stands_out(look):
            reason = "one of a series"
        else:
            alone = long and look.size >= smallest and not essay
            reason = "a link on a line of its own" if alone else ""
        if reason or layout.length < SHORT_MAIL:
            roles[anchor] = article(anchor, reason or "a link in a short mail", anchor.text)
    return roles


def _embedded_posts(layout: Layout, anchors: list[AnchorFacts]) -> Roles:
    """A quoted social post opens with a linked line that ends in its writer's handle."""
    signed = [anchor.element for anchor in anchors if "@" in anchor.element.text]
    quoted = {link.href for link in signed if _SIGNED_WITH_HANDLE.fullmatch(layout.lines[link.first].text)}
    return {a: mention(a, "an embedded post") for a in anchors if a.element.href in quoted}


def _candidates(anchors: list[AnchorFacts]) -> list[AnchorFacts]:
    """ "Read the room" is a title where other headings of its style are."""
    styles = {anchor.style for anchor in anchors if anchor.look.heading and not anchor.pointer}
    titles = [a for a in anchors if not a.pointer or a.style in styles]
    return [anchor for anchor in titles if anchor.look.heading or len(anchor.text) <= _LONGEST_HEADLINE]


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
    if layout.is_filled(line, look) or (CALLS.opens(anchor.words) and not layout.is_large(look)):
        return True
    headed = line > 1 and layout.headings[line - 2] > anchor.weight and can_title(layout, line - 2)
    return headed and len(layout.lines[line - 1].text) >= SHORTEST_BLURB


def _is_long(anchor: AnchorFacts) -> bool:
    return anchor.words.count >= LONGEST_LABEL or len(anchor.text) > _SHORTEST_NOTE or has_slug(anchor.target)


def _is_sibling(one: AnchorFacts, other: AnchorFacts, reach: int) -> bool:
    return one.style == other.style and one.text != other.text and abs(one.line - other.line) <= reach
