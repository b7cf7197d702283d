"""Drops chrome: the links that belong to the mail and not to its content."""

from collections import Counter

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import SHORTEST_SERIES, Layout
from inbound.extract.anchors.targets import NOWHERE, has_slug
from inbound.extract.chrome.addresses import chrome_by_address, may_act
from inbound.extract.chrome.labels import LONGEST_NOTE, chrome_by_context, chrome_by_label
from inbound.extract.chrome.places import find_menus, find_polls
from inbound.extract.chrome.words import ACTIONS
from inbound.extract.roles import Dropped, Roles, mention
from inbound.mail.model import Mail
from inbound.text.phrases import Words

_LONGEST_FOOTER, _NEAR = 12, 2  # lines, and links
_SHORTEST_TEASER = 20  # characters
_SHORTEST_BOLD_TITLE = 7  # words
_DOUBTFUL = (Dropped.SITE_BUTTON, Dropped.HOUSEKEEPING)


def find_chrome(mail: Mail, layout: Layout, anchors: list[AnchorFacts], confirming: set[str]) -> Roles:
    """A headline is dropped only if it acts for the reader. What may be one is kept as a mention."""
    headlines = _headlines(layout, anchors, mail.subject)
    roles: Roles = {a: reason for a in anchors if (reason := _by_appearance(layout, a, a in headlines))}
    footer = _footer_line(layout, roles)
    below = [
        a for a in anchors if a.line >= footer and a.shape != "picture" and (a.is_label or a not in headlines)
    ]
    roles = find_polls(layout, anchors) | dict.fromkeys(below, Dropped.MARGIN) | roles
    leaving = [anchor.element.href for anchor in roles if roles[anchor] is Dropped.ACTS]
    acting = {*leaving, *mail.list_unsubscribe, *confirming}
    names = {mail.publication, mail.sender and mail.sender.name}
    own_names = tuple([letters for name in names if name and (letters := Words(name).letters)])
    for anchor in anchors:
        href, headline = anchor.element.href, anchor in headlines
        if href in acting:
            roles.setdefault(anchor, Dropped.ACTS)
        elif anchor in roles:
            doubted = anchor.is_set_apart and roles[anchor] in _DOUBTFUL and _is_prominent(layout, anchor)
            if doubted and not chrome_by_address(anchor.target):
                roles[anchor] = mention(anchor, "looks like a headline, but reads like chrome")
        elif anchor.shape != "picture":  # few pictures need their address resolved
            listed = href in mail.list_pages
            if reason := Dropped.HOUSEKEEPING if listed else _by_target(anchor, headline, own_names):
                roles[anchor] = reason
    return find_menus(layout, anchors, roles) | roles


def _footer_line(layout: Layout, known: Roles) -> int:
    """An unmarked footer starts with the first link near the end that is about the mail, or the small print
    above that. Housekeeping also stands between stories, so it counts only below the last heading."""
    end = len(layout.lines)
    near_end = max(end - _LONGEST_FOOTER, end // 2)
    earliest: dict[object, int] = {
        Dropped.ACTS: near_end,
        Dropped.HOUSEKEEPING: max([near_end, *layout.heading_lines[-1:]]),
    }
    starts = [a.line for a, why in known.items() if why in earliest and a.line >= earliest[why]]
    footer = min(starts, default=end)
    while near_end < footer < end and _is_small_print(layout, footer - 1):
        footer -= 1
    return footer


def _is_small_print(layout: Layout, index: int) -> bool:
    line = layout.lines[index]
    return layout.is_small(line.runs[0].look) and len(line.text) <= LONGEST_NOTE


def _headlines(layout: Layout, anchors: list[AnchorFacts], subject: str | None) -> set[AnchorFacts]:
    """Links that their series, their blurb or the subject shows to be headlines, whatever their words."""
    apart = [anchor for anchor in anchors if anchor.is_set_apart]
    titles = Counter([anchor.style for anchor in apart if not (anchor.is_label or anchor.pointer)])
    found = set()
    for number, anchor in enumerate(apart):
        series = titles.get(anchor.style, 0) >= SHORTEST_SERIES
        if _is_prominent(layout, anchor):
            sure = series or not anchor.is_label or anchor.text == subject or _has_blurb(layout, anchor)
        elif (sure := series and not anchor.pointer) and anchor.is_label and not anchor.look.listed:
            # A short one has more words than a button, and looks like the titles near it.
            near = [a for a in apart[max(number - _NEAR, 0) : number + _NEAR + 1] if a.look == anchor.look]
            sure = anchor.words.count > 2 and not all(other.is_label for other in near)
        if sure:
            found.add(anchor)
    return found


def _is_prominent(layout: Layout, anchor: AnchorFacts) -> bool:
    look = anchor.look
    bold_title = anchor.words.count >= _SHORTEST_BOLD_TITLE and layout.stands_out(look)
    return look.heading or layout.is_large(look) or bold_title


def _has_blurb(layout: Layout, anchor: AnchorFacts) -> bool:
    below = anchor.line + 1
    attached = layout.closeness[below] >= max(layout.closeness[anchor.line], 0)
    text = layout.lines[below].text if attached and not layout.lines[below].runs[0].anchor else ""
    return max(len(anchor.after), len(text)) >= _SHORTEST_TEASER


def _by_appearance(layout: Layout, anchor: AnchorFacts, headline: bool) -> Dropped | None:
    reason = chrome_by_label(layout, anchor, headline)
    reason = reason or (None if headline else chrome_by_context(layout, anchor))
    in_item = reason in _DOUBTFUL and anchor.look.listed and len(anchor.before) >= _SHORTEST_TEASER
    if in_item and (anchor.is_source or not ACTIONS.occurs_in(layout.words(anchor.line))):
        reason = None  # an item of news may hold any words, but a footer can be a list too
    in_margin = anchor.look.region not in ("", "sponsor") and anchor.look.region not in layout.false_regions
    return reason or (Dropped.MARGIN if in_margin and not anchor.look.heading else None)


def _by_target(anchor: AnchorFacts, headline: bool, own_names: tuple[str, ...]) -> Dropped | None:
    target = anchor.target
    reason = chrome_by_address(target)
    if reason and (not headline or target is NOWHERE or (reason is Dropped.ACTS and may_act(target))):
        return reason
    return Dropped.OWN_NAME if anchor.words.letters in own_names and not has_slug(target) else None
