"""Drops chrome: the links that belong to the mail and not to its content."""

from collections import Counter

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import SHORTEST_SERIES, Layout
from inbound.extract.anchors.targets import NOWHERE, has_slug
from inbound.extract.chrome.addresses import chrome_by_address, may_act
from inbound.extract.chrome.labels import chrome_by_context, chrome_by_label
from inbound.extract.chrome.places import chrome_by_place, find_footer, find_menus, find_polls
from inbound.extract.chrome.words import ACTIONS
from inbound.extract.roles import Dropped, Roles, mention
from inbound.mail.model import Mail
from inbound.text.phrases import Words

_SMALLEST_PICTURE = 100  # pixels
_SHORTEST_TEASER = 20  # characters
_SHORTEST_BOLD_TITLE = 7  # words
_DOUBTFUL = (Dropped.SITE_BUTTON, Dropped.HOUSEKEEPING, Dropped.PROFILE, Dropped.PICTURE)


def find_chrome(mail: Mail, layout: Layout, anchors: list[AnchorFacts], confirming: set[str]) -> Roles:
    """A headline is dropped only if it acts for the reader. What may be one is kept as a mention."""
    headlines = _headlines(layout, anchors)
    roles: Roles = {a: reason for a in anchors if (reason := _by_appearance(layout, a, a in headlines))}
    roles = find_polls(layout, anchors) | find_footer(layout, anchors, roles, headlines) | roles

    acting = {anchor.element.href for anchor in roles if roles[anchor] is Dropped.ACTS}
    acting.update(mail.list_unsubscribe, confirming)
    names = (mail.publication, mail.sender and mail.sender.name)
    own_names = tuple(filter(None, ("".join(Words(name or "").words) for name in names)))
    for anchor in anchors:
        href, headline = anchor.element.href, anchor in headlines
        if href in acting:
            roles.setdefault(anchor, Dropped.ACTS)
            continue
        if anchor not in roles and anchor.shape != "picture":  # few pictures need their address resolved
            listed = href in mail.list_pages and not headline
            if reason := Dropped.HOUSEKEEPING if listed else _by_target(anchor, headline, own_names):
                roles[anchor] = reason
        doubted = roles.get(anchor) in _DOUBTFUL and _is_prominent(layout, anchor)
        if doubted and chrome_by_address(anchor.target) not in (Dropped.ACTS, Dropped.NOT_WEB):
            roles[anchor] = mention(anchor, "looks like a headline, but reads like chrome")
    return find_menus(layout, anchors, roles) | roles


def _headlines(layout: Layout, anchors: list[AnchorFacts]) -> set[AnchorFacts]:
    """Links that their series or their blurb shows to be headlines, whatever their words."""
    apart = [anchor for anchor in anchors if anchor.is_set_apart and not anchor.bare]
    members = Counter([anchor.style for anchor in apart])
    titled = Counter([anchor.style for anchor in apart if not (anchor.is_label or anchor.pointer)])
    found = set()
    for number, anchor in enumerate(apart):
        series = titled[anchor.style] >= SHORTEST_SERIES
        if _is_prominent(layout, anchor):
            sure = series or not anchor.is_label or _has_blurb(layout, anchor) or members[anchor.style] > 1
        elif sure := series and not anchor.pointer:
            near = apart[max(number - 1, 0) : number + 2]
            listed = anchor.look.listed or (anchor.words.count > 2 and any(_is_like(anchor, a) for a in near))
            sure = listed or not anchor.is_label or _is_described(layout, anchor)
        if sure:
            found.add(anchor)
    return found


def _is_prominent(layout: Layout, anchor: AnchorFacts) -> bool:
    if not anchor.is_set_apart or anchor.look.heading:
        return anchor.is_set_apart
    bold_title = anchor.words.count >= _SHORTEST_BOLD_TITLE and layout.stands_out(anchor.look)
    is_button = anchor.pointer or layout.is_filled(anchor.line, anchor.look)
    return (bold_title or layout.is_large(anchor.look)) and not is_button


def _is_like(label: AnchorFacts, title: AnchorFacts) -> bool:
    return label.look == title.look and label.shape == title.shape and not (title.is_label or title.pointer)


def _is_described(layout: Layout, anchor: AnchorFacts) -> bool:
    titled = anchor.words.count > (1 if anchor.look.bold else 2) and not layout.is_small(anchor.look)
    return titled and not layout.is_filled(anchor.line, anchor.look) and _has_blurb(layout, anchor)


def _has_blurb(layout: Layout, anchor: AnchorFacts) -> bool:
    below = anchor.line + 1
    attached = layout.closeness(below) >= max(layout.closeness(anchor.line), 0) and not layout.headings[below]
    text = layout.lines[below].text if attached and not layout.lines[below].runs[0].anchor else ""
    return max(len(anchor.after), len(text)) >= _SHORTEST_TEASER


def _by_appearance(layout: Layout, anchor: AnchorFacts, headline: bool) -> Dropped | None:
    if anchor.shape == "picture":
        if anchor.element.text or anchor.element.alt is None:  # its text went to the link before it
            return Dropped.NOT_SHOWN
        if (anchor.element.width or _SMALLEST_PICTURE) < _SMALLEST_PICTURE:
            return Dropped.ICON
    reason = chrome_by_label(layout, anchor, headline)
    reason = reason or (None if headline else chrome_by_context(layout, anchor))
    if reason in (Dropped.HOUSEKEEPING, Dropped.SITE_BUTTON) and _is_in_news_item(layout, anchor):
        reason = None
    return reason or (None if headline and anchor.look.heading else chrome_by_place(layout, anchor))


def _is_in_news_item(layout: Layout, anchor: AnchorFacts) -> bool:
    """Such an item may hold any words. But a footer can be a list too, and tell how to leave."""
    in_item = anchor.look.listed and len(anchor.before) >= _SHORTEST_TEASER
    return in_item and (anchor.is_source or not ACTIONS.occurs_in(Words(f"{anchor.before} {anchor.after}")))


def _by_target(anchor: AnchorFacts, headline: bool, own_names: tuple[str, ...]) -> Dropped | None:
    target = anchor.target
    reason = chrome_by_address(target)
    if reason and (not headline or target is NOWHERE or (reason is Dropped.ACTS and may_act(target))):
        return reason
    letters = anchor.words.text.replace(" ", "")
    named = letters in own_names or (anchor.is_label and not headline and letters.startswith(own_names))
    return Dropped.OWN_NAME if named and not has_slug(target) else None
