"""Drops chrome: the links that belong to the mail and not to its content."""

from collections import Counter
from collections.abc import Iterator

from inbound.extract.anchors.facts import NOWHERE, AnchorFacts, by_line
from inbound.extract.anchors.layout import Layout
from inbound.extract.chrome.addresses import acts_for_reader, chrome_by_address, has_slug, may_act
from inbound.extract.chrome.labels import chrome_by_context, chrome_by_label
from inbound.extract.chrome.places import chrome_by_place, find_footer, find_menus, find_polls
from inbound.extract.roles import Dropped, Roles, mention
from inbound.mail.model import Mail
from inbound.text.phrases import Words

_SMALLEST_PICTURE = 100  # pixels
_FEWEST_IN_SERIES = 3
_SHORTEST_TEASER = 20  # characters


def find_chrome(mail: Mail, layout: Layout, anchors: list[AnchorFacts], confirming: set[str]) -> Roles:
    """A headline is dropped only if it acts for the reader. What may be one is kept as a mention."""
    headlines = _headlines(layout, anchors)
    roles: Roles = {}
    for anchor in anchors:
        if reason := (anchor.shape == "picture" and _unseen(anchor)) or _by_appearance(
            layout, anchor, anchor in headlines
        ):
            roles[anchor] = reason
    for anchor in _items_among_stories(layout, anchors, roles):
        del roles[anchor]
    roles = find_polls(layout, anchors) | find_footer(layout, anchors, roles, headlines) | roles

    acting = {anchor.element.href for anchor in roles if roles[anchor] is Dropped.ACTS}
    acting.update(mail.list_unsubscribe, confirming)
    names = (mail.publication, mail.sender and mail.sender.name)
    own_names = tuple(filter(None, ("".join(Words(name or "").words) for name in names)))
    for anchor in anchors:
        if anchor in roles:
            continue
        if anchor.element.href in acting:
            roles[anchor] = Dropped.ACTS
        elif anchor.element.href in mail.list_pages and anchor not in headlines:
            roles[anchor] = Dropped.HOUSEKEEPING
        elif reason := _by_target(anchor, anchor in headlines, own_names):
            roles[anchor] = reason
    for anchor, role in list(roles.items()):
        if role in _DOUBTFUL and _is_prominent(layout, anchor) and _is_harmless(anchor, acting):
            roles[anchor] = mention(anchor, "looks like a headline, but reads like chrome")
    return find_menus(layout, anchors, roles) | roles


_DOUBTFUL = (Dropped.SITE_BUTTON, Dropped.HOUSEKEEPING, Dropped.PROFILE, Dropped.PICTURE)


def _headlines(layout: Layout, anchors: list[AnchorFacts]) -> set[AnchorFacts]:
    """Links that their series or their blurb shows to be headlines, whatever their words."""
    apart = [anchor for anchor in anchors if anchor.is_set_apart and not anchor.bare]
    members = Counter([anchor.style for anchor in apart])
    titled = Counter([anchor.style for anchor in apart if not (anchor.is_label or anchor.pointer)])
    found = set()
    for anchor in apart:
        series = titled[anchor.style] >= _FEWEST_IN_SERIES
        if _is_prominent(layout, anchor):
            sure = series or not anchor.is_label or _has_blurb(layout, anchor) or members[anchor.style] > 1
        elif anchor.pointer or not series:
            sure = False
        else:
            sure = not anchor.is_label or anchor.look.listed or _is_described(layout, anchor)
        if sure:
            found.add(anchor)
    return found


def _items_among_stories(layout: Layout, anchors: list[AnchorFacts], roles: Roles) -> Iterator[AnchorFacts]:
    """Where few items of a list read like chrome, their words are a coincidence."""
    lists = [items for marker, items in layout.lists if len(items) >= _FEWEST_IN_SERIES and marker != "link"]
    links = by_line(anchors) if lists else {}
    for items in lists:
        linked = [links[index] for index in items if index in links]
        doubted = [on_line[0] for on_line in linked if all(roles.get(a) in _DOUBTFUL for a in on_line)]
        if len(doubted) * _FEWEST_IN_SERIES <= len(linked):
            yield from (anchor for anchor in doubted if anchor.shape == "inline")


def _is_prominent(layout: Layout, anchor: AnchorFacts) -> bool:
    if not anchor.is_set_apart or anchor.look.heading:
        return anchor.is_set_apart
    return layout.is_large(anchor.look) and not (anchor.pointer or layout.is_filled(anchor.line, anchor.look))


def _is_described(layout: Layout, anchor: AnchorFacts) -> bool:
    bold = anchor.look.bold and not layout.is_filled(anchor.line, anchor.look)
    return bold and anchor.words.count > 1 and _has_blurb(layout, anchor)


def _has_blurb(layout: Layout, anchor: AnchorFacts) -> bool:
    below = anchor.line + 1
    if len(anchor.after) >= _SHORTEST_TEASER or below == len(layout.lines):
        return len(anchor.after) >= _SHORTEST_TEASER
    line = layout.lines[below]
    attached = layout.closeness(below) >= layout.closeness(anchor.line) and not line.runs[0].anchor
    return attached and len(line.text) >= _SHORTEST_TEASER and not layout.headings[below]


def _unseen(anchor: AnchorFacts) -> Dropped | None:
    if anchor.element.text or anchor.element.alt is None:  # its text went to the link before it
        return Dropped.NOT_SHOWN
    return Dropped.ICON if (anchor.element.width or _SMALLEST_PICTURE) < _SMALLEST_PICTURE else None


def _by_appearance(layout: Layout, anchor: AnchorFacts, headline: bool) -> Dropped | None:
    reason = chrome_by_label(layout, anchor, headline)
    if reason or (headline and anchor.look.heading):
        return reason
    return (None if headline else chrome_by_context(layout, anchor)) or chrome_by_place(layout, anchor)


def _by_target(anchor: AnchorFacts, headline: bool, own_names: tuple[str, ...]) -> Dropped | None:
    target = anchor.target
    if target is NOWHERE:
        return Dropped.NOT_WEB
    reason = chrome_by_address(target)
    if reason and (not headline or (reason is Dropped.ACTS and may_act(target))):
        return reason
    letters = anchor.words.text.replace(" ", "")
    named = letters in own_names or (anchor.is_label and not headline and letters.startswith(own_names))
    return Dropped.OWN_NAME if named and not has_slug(target) else None


def _is_harmless(anchor: AnchorFacts, acting: set[str]) -> bool:
    target = anchor.target
    return target is not NOWHERE and anchor.element.href not in acting and not acts_for_reader(target)
