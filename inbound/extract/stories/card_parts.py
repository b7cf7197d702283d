"""Links that stand apart and still are no headline: kickers, subtitles, details and chapters."""

import re
from collections import Counter
from itertools import pairwise

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import SHORTEST_SERIES, Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.roles import Dropped, Roles

# What a link after a title may say of it: its domain, or how long it is.
_DOMAIN = r"(?:[a-z0-9-]{1,40}\.){1,4}(?!js\b)[a-z]{2,12}"
_LENGTH = r"\d[\d,.]{0,6}[- ]?(?i:min|word|page|hour|sec)[\w ]{0,12}"
_DETAIL = re.compile(rf"\W*(?:{_DOMAIN}|{_LENGTH})\W*")
_TIME = re.compile(r"\W{0,2}(\d\d?):\d\d(:\d\d)?\b")
_USUAL_SHARE = 0.7
_LONGEST_LEAD_IN = 10  # characters
_NEAR = 3  # lines from the headline


def find_details(layout: Layout, anchors: list[AnchorFacts]) -> Roles:
    """Links that follow a title and only describe it, and the chapters of a recording."""
    times = {a: time for a in anchors if (time := _TIME.match(layout.lines[a.line].text))}
    elapsed = len(times) > 1 and any(time[2] or not int(time[1]) for time in times.values())  # no time of day
    roles: Roles = dict.fromkeys(times, Dropped.CHAPTER) if elapsed else {}
    for title, anchor in pairwise(anchors):
        if anchor.shape == "leading":  # a tool that is named by its domain
            continue
        follows = title.is_set_apart and anchor.is_label and len(anchor.before) < _LONGEST_LEAD_IN
        if follows and anchor.line - title.line <= _NEAR and _DETAIL.fullmatch(anchor.text):
            roles[anchor] = Dropped.CARD_PART
    return roles | {a: Dropped.CHAPTER for a in anchors if ":" in a.text and _TIME.fullmatch(a.text)}


def find_card_parts(layout: Layout, candidates: list[AnchorFacts]) -> Roles:
    """Behind trackers, a linked kicker, subtitle or blurb is known only by its place."""
    parts = _slots(layout, candidates)
    candidates = [anchor for anchor in candidates if anchor not in parts]
    above = None  # the last headline
    for anchor, following in zip(candidates, [*candidates[1:], None], strict=False):
        lighter = above and 0 < anchor.line - above.line <= _NEAR and anchor.weight < above.weight
        if above and lighter and _is_subtitle(layout, anchor, above, following):
            parts[anchor] = Dropped.CARD_PART
        else:
            above = anchor
    return parts


def _slots(layout: Layout, candidates: list[AnchorFacts]) -> Roles:
    """A series whose members each stand by a heavier link is a slot of those cards, whatever it says."""
    hanging = set()
    for one, other in pairwise(candidates):
        if one.weight != other.weight and 0 < other.line - one.line <= _NEAR:
            if one.weight < other.weight and one.is_label and other.line - one.line < _NEAR:
                hanging.add(one)
            elif one.weight > other.weight and layout.closeness[other.line] > layout.closeness[one.line]:
                hanging.add(other)
    under = Counter([anchor.style for anchor in hanging if not has_slug(anchor.target)])
    members = Counter([anchor.style for anchor in candidates if anchor.style in under])
    slots = {style for style in under if under[style] >= max(SHORTEST_SERIES, members[style] * _USUAL_SHARE)}
    return {anchor: Dropped.CARD_PART for anchor in hanging if anchor.style in slots}


def _is_subtitle(
    layout: Layout, anchor: AnchorFacts, above: AnchorFacts, following: AnchorFacts | None
) -> bool:
    opens_list = following and following.style == anchor.style and following.line - anchor.line < _NEAR
    same_tracker = anchor.target.opaque and anchor.target.host == above.target.host
    own_box = layout.opens_box(anchor.line)
    return same_tracker and anchor.shape == "alone" and not (opens_list or own_box)
