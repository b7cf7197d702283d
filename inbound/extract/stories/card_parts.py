"""Links that stand apart and still are no headline: kickers, subtitles and buttons."""

import re
from collections import Counter
from itertools import pairwise

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import BOLD_WEIGHT, SHORTEST_BLURB, SHORTEST_SERIES, Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.roles import Dropped, Roles
from inbound.extract.stories.titles import can_title

# What a link after a title may say of it: its domain, or how long it is.
_DOMAIN = r"(?:[a-z0-9-]{1,40}\.){1,4}(?!js\b)[a-z]{2,12}"
_LENGTH = r"\d[\d,.]{0,6}[- ]?(?i:min|word|page|hour|sec)[\w ]{0,12}"
_DETAIL = re.compile(rf"\W*(?:{_DOMAIN}|{_LENGTH})\W*")
_TIME = re.compile(r"\W{0,2}(\d\d?):\d\d(:\d\d)?\b")
_USUAL_SHARE = 0.7
_LONGEST_BUTTON = 10  # words
_LONGEST_LEAD_IN = 10  # characters
_SUBTITLE_DISTANCE, _KICKER_DISTANCE = 3, 2  # lines from the headline


def find_details(layout: Layout, anchors: list[AnchorFacts]) -> Roles:
    """Links that follow a title and only describe it, and the chapters of a recording."""
    roles = _chapters(layout, anchors)
    title = None
    for anchor in anchors:
        if title and _DETAIL.fullmatch(anchor.text) and _follows(anchor, title):
            roles[anchor] = Dropped.CARD_PART
        elif anchor.is_set_apart:
            title = anchor
    return roles


def _chapters(layout: Layout, anchors: list[AnchorFacts]) -> Roles:
    """Lines that open with a time, unless it may be the time of day, and links that are only a time."""
    times = {a: time for a in anchors if a.element.text and (time := _TIME.match(layout.lines[a.line].text))}
    elapsed = len(times) > 1 and any(time[2] or not int(time[1]) for time in times.values())
    return {a: Dropped.CHAPTER for a in anchors if (elapsed and a in times) or _TIME.fullmatch(a.text)}


def _follows(detail: AnchorFacts, title: AnchorFacts) -> bool:
    """In a list of tools, a domain is a title of its own: it has a blurb, or opens an item."""
    if detail.line - title.line > _SUBTITLE_DISTANCE or len(detail.before) >= _LONGEST_LEAD_IN:
        return False
    opens_item = detail.look == title.look and (detail.after or detail.before or detail.look.heading)
    return detail.line == title.line or not (opens_item or _DETAIL.fullmatch(title.text))


def find_card_parts(layout: Layout, candidates: list[AnchorFacts]) -> Roles:
    """Behind trackers, a linked kicker, subtitle or blurb is known only by its place."""
    parts = _detail_lines(layout, candidates)
    candidates = [anchor for anchor in candidates if anchor not in parts]
    above = None  # the last headline
    for anchor, following in zip(candidates, [*candidates[1:], None], strict=False):
        listed = above and above.style == anchor.style and anchor.line - above.line <= 1
        kicker = following and not listed and _is_kicker(layout, anchor, following)
        if kicker or (above and _is_subtitle(layout, anchor, above, following)):
            parts[anchor] = Dropped.CARD_PART
        else:
            above = anchor
    return parts


def _detail_lines(layout: Layout, candidates: list[AnchorFacts]) -> Roles:
    """A series whose members each hang under a heavier link is a slot of those cards, whatever it says."""
    hanging = [
        anchor
        for above, anchor in pairwise(candidates)
        if 0 < anchor.line - above.line <= _SUBTITLE_DISTANCE and anchor.weight < above.weight
        if layout.closeness[anchor.line] > layout.closeness[above.line] and not has_slug(anchor.target)
    ]
    members, under = Counter([a.style for a in candidates]), Counter([a.style for a in hanging])
    slots = {style for style in under if under[style] >= max(SHORTEST_SERIES, members[style] * _USUAL_SHARE)}
    return {anchor: Dropped.CARD_PART for anchor in hanging if anchor.style in slots}


def _is_subtitle(
    layout: Layout, anchor: AnchorFacts, above: AnchorFacts, following: AnchorFacts | None
) -> bool:
    if not 0 < anchor.line - above.line <= _SUBTITLE_DISTANCE or anchor.weight >= above.weight:
        return False
    if anchor.target.url_hash == above.target.url_hash:
        return True
    closeness = layout.closeness[anchor.line]
    sibling = following and following.style == anchor.style and following.line - anchor.line <= 2
    opens_list = following and sibling and layout.closeness[following.line] >= closeness - 1
    if opens_list or closeness < layout.closeness[above.line] - 1 or layout.opens_box(anchor.line):
        return False
    same_tracker = anchor.target.opaque and anchor.target.host == above.target.host
    adjacent = anchor.line - above.line == 1 or not layout.stands_out(anchor.look)
    return same_tracker and adjacent and anchor.shape == "alone"


def _is_kicker(layout: Layout, anchor: AnchorFacts, below: AnchorFacts) -> bool:
    near = 0 < below.line - anchor.line <= _KICKER_DISTANCE
    if not near or below.weight < anchor.weight + BOLD_WEIGHT or has_slug(anchor.target):
        return False
    if layout.opens_box(anchor.line):
        return anchor.is_label or anchor.look.size < layout.body_size
    flat = layout.closeness[anchor.line + 1] == layout.closeness[anchor.line]
    return anchor.is_label and flat and not _closes_card(layout, anchor)


def without_buttons(layout: Layout, candidates: list[AnchorFacts]) -> list[AnchorFacts]:
    """The majority of a series decides for all of it."""
    votes: Counter[object] = Counter()
    for anchor in candidates:
        short = anchor.shape == "alone" and not anchor.look.heading and anchor.words.count <= _LONGEST_BUTTON
        button = short and (layout.is_filled(anchor.line, anchor.look) or _closes_card(layout, anchor))
        votes[anchor.style, anchor.look.colour] += 1 if button else -1
    return [anchor for anchor in candidates if votes[anchor.style, anchor.look.colour] <= 0]


def _closes_card(layout: Layout, anchor: AnchorFacts) -> bool:
    """Whether it is the last of three lines, after an unlinked headline and a blurb."""
    line, own_weight = anchor.line, anchor.weight
    if line < 2 or layout.headings[line - 2] <= own_weight or not can_title(layout, line - 2):
        return False
    blurb, runs_on = layout.lines[line - 1].text, layout.closeness[line + 1] >= layout.closeness[line]
    is_last = not runs_on or layout.headings[line + 1] > own_weight
    return is_last and len(blurb) >= SHORTEST_BLURB and blurb[-1] != ":"
