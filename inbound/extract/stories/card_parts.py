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
_DETAIL = re.compile(rf"\W*(?:{_DOMAIN}|{_LENGTH})(?:\W*$| [|·•∙])")
_TIME = re.compile(r"\W{0,2}(\d\d?):\d\d(:\d\d)?\b\W*")
_USUAL_SHARE = 0.7
_NEAR = 3  # lines from the headline


def find_details(layout: Layout, anchors: list[AnchorFacts]) -> Roles:
    """Links that follow a title and only describe it, and the chapters of a recording."""
    times = {a: time for a in anchors if (time := _TIME.match(a.text))}
    elapsed = any(time[2] or not int(time[1]) for time in times.values())  # and no time of day
    roles: Roles = {a: Dropped.CHAPTER for a, time in times.items() if elapsed or time[0] == a.text}
    for title, anchor in pairwise(anchors):
        follows = title.is_set_apart and anchor.line - title.line <= _NEAR
        if follows and anchor.shape != "leading" and _DETAIL.match(anchor.text):  # or it names a tool
            roles[anchor] = Dropped.CARD_PART
    return roles


def find_card_parts(layout: Layout, candidates: list[AnchorFacts]) -> Roles:
    """Behind trackers, a linked kicker, subtitle or blurb is known only by its place."""
    parts = _slots(layout, candidates)
    candidates = [anchor for anchor in candidates if anchor not in parts]
    above = None  # the last headline
    for anchor, following in zip(candidates, [*candidates[1:], None], strict=False):
        lighter = above and 0 < anchor.line - above.line <= _NEAR and anchor.weight < above.weight
        if lighter and _is_subtitle(layout, anchor, following):
            parts[anchor] = Dropped.CARD_PART
        else:
            above = anchor
    return parts


def _slots(layout: Layout, candidates: list[AnchorFacts]) -> Roles:
    """A series whose members each stand by a heavier title is a slot of those cards, whatever it says."""
    hanging, heaviest = [], max([anchor.weight for anchor in candidates], default=0)
    for number, anchor in enumerate(candidates):
        if anchor.weight == heaviest:
            continue
        near = candidates[max(number - _NEAR, 0) : number + _NEAR + 1]
        if any(_hangs_on(layout, anchor, title) for title in near if title.weight > anchor.weight):
            listed = [other for other in near if other.style == anchor.style and not other.is_label]
            if anchor.is_label or not any(abs(other.line - anchor.line) == 1 for other in listed):
                hanging.append(anchor)
    under = Counter([anchor.style for anchor in hanging if not has_slug(anchor.target)])
    members = Counter([anchor.style for anchor in candidates if anchor.style in under])
    slots = {style for style in under if under[style] >= max(SHORTEST_SERIES, members[style] * _USUAL_SHARE)}
    return {anchor: Dropped.CARD_PART for anchor in hanging if anchor.style in slots}


def _hangs_on(layout: Layout, part: AnchorFacts, title: AnchorFacts) -> bool:
    fits = not title.is_label if part.line < title.line else not layout.opens_box(part.line)
    return fits and abs(part.line - title.line) <= _NEAR


def _is_subtitle(layout: Layout, anchor: AnchorFacts, following: AnchorFacts | None) -> bool:
    opens_list = following and following.style == anchor.style and following.line - anchor.line < _NEAR
    on_its_own = opens_list or layout.opens_box(anchor.line)
    return anchor.target.opaque and anchor.shape == "alone" and not on_its_own
