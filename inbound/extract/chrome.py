"""Drops the links that belong to the mail and not to its content."""

import re
from collections import Counter

from inbound.extract.chrome_urls import ACTS, ON_THE_WEB, chrome_by_url, has_slug, is_disputable
from inbound.extract.layout import Layout
from inbound.extract.menus import drop_menus, drop_polls
from inbound.extract.spots import Spot
from inbound.extract.words_chrome import ACTIONS, COUNTERS, HOUSEKEEPING, LABELS, PROMPTS, WEB_VERSION
from inbound.mail.model import Mail
from inbound.text.phrases import Words
from inbound.urls.resolve import Target, resolve

_COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright)\W{0,5}(?:19|20)\d\d", re.I)
_LONGEST_FOOTER = 1_200
_LONGEST_NOTE = 350  # a longer line is prose, whatever words it holds
_NEAR = 70
_MASTHEAD = 3  # lines
_SMALLEST_PICTURE = 100


def drop_chrome(mail: Mail, layout: Layout, spots: list[Spot]) -> None:
    """Gives each spot either a reason for being dropped or its target, resolving only what is left."""
    titled = Counter(
        spot.style for spot in spots if spot.is_set_apart and spot.words.count > 4 and not spot.pointer
    )
    headlines = {
        spot
        for spot in spots
        if spot.is_set_apart and not spot.pointer and (titled[spot.style] > 2 or layout.is_large(spot.look))
    }
    for spot in spots:
        spot.dropped = spot.dropped or _by_words(spot, layout, spot in headlines) or _by_place(spot, layout)
    drop_polls(layout, spots)
    _drop_footer(layout, spots, headlines)

    acting = {spot.anchor.href for spot in spots if spot.dropped == ACTS} | set(mail.list_unsubscribe)
    sender = "".join(Words(mail.sender.name or "").words) if mail.sender else ""
    targets: dict[str, Target | None] = {}
    for spot in spots:
        if spot.dropped:
            continue
        href = spot.anchor.href
        if href not in targets:
            targets[href] = resolve(href)
        spot.target = targets[href]
        spot.dropped = ACTS if href in acting else _by_target(spot, spot in headlines, sender)
    drop_menus(layout, spots)


def _by_words(spot: Spot, layout: Layout, headline: bool) -> str | None:
    if spot.shape == "picture":
        if (spot.anchor.width or _SMALLEST_PICTURE) < _SMALLEST_PICTURE:
            return "an icon"
        spot.words = Words(spot.text)
    words = spot.words
    if spot.line < _MASTHEAD and not layout.is_large(spot.look) and WEB_VERSION.occurs_in(words):
        return ON_THE_WEB
    if not spot.bare and not (headline and words.count > 4):
        if ACTIONS.occurs_in(words):
            return ACTS
        if WEB_VERSION.occurs_in(words):
            return ON_THE_WEB
        if LABELS.is_all_of(words) or (
            words.count <= 5 and PROMPTS.opens(words) and not _is_titled(spot, headline)
        ):
            return "a share, social or site button"
        if spot.text.startswith("@") and words.count <= 2 and not headline:
            return "a profile"
        if words.count <= 3 and not spot.look.heading and _is_count(spot):
            return "a count of comments or votes"
        if words.count <= 12 and HOUSEKEEPING.occurs_in(words):
            return "the mail's own housekeeping"
    if headline or spot.shape == "picture":
        return None
    return _by_context(spot, layout)


def _is_count(spot: Spot) -> bool:
    words = spot.words.words
    if len(words) > 1:
        return words[-1] in COUNTERS or (words[0] in COUNTERS and words[-1].isdigit())
    return spot.shape == "alone" and spot.words.text.isdigit() and len(spot.words.text) < 4


def _is_titled(spot: Spot, headline: bool) -> bool:
    return headline and spot.words.count > 2 and (spot.look.heading or spot.shape == "leading")


def _by_context(spot: Spot, layout: Layout) -> str | None:
    """ "To unsubscribe, click here": the words that say what a link does are often outside it."""
    if spot.is_set_apart and not spot.pointer and spot.words.count > 3:
        return None
    line = layout.lines[spot.line].text
    if len(line) > _LONGEST_NOTE:
        if not spot.pointer:
            return None
        line = f"{spot.before[-_NEAR:]} {spot.after[:_NEAR]}"
    elif spot.shape == "alone" and not spot.before:
        introduced = spot.line and (spot.bare or "here" in spot.words.words)
        if not introduced or len(line := layout.lines[spot.line - 1].text) > _LONGEST_NOTE // 2:
            return None
    around = layout.words(line)
    if ACTIONS.occurs_in(around):
        return ACTS if spot.pointer else "beside a link that acts for the reader"
    if HOUSEKEEPING.occurs_in(around) or WEB_VERSION.occurs_in(around):
        return "in a note about the mail itself"
    return None


def _by_place(spot: Spot, layout: Layout) -> str | None:
    region = layout.region(spot.look)
    if region and region != "sponsor" and not (spot.look.heading and spot.words.count > 4):
        return f"in the {region} container"
    in_masthead = spot.line < 2 and layout.length > _LONGEST_FOOTER
    if in_masthead and spot.pointer and not spot.bare and len(spot.before) < _NEAR and not spot.after:
        return ON_THE_WEB
    crowded = spot.neighbours and len(spot.before) <= 3 and len(spot.after) <= 3
    if crowded and spot.words.count <= 3 and COUNTERS.isdisjoint(Words(spot.next_link).words):
        runs = layout.lines[spot.line].runs[:40]
        if all(
            len(run.text.strip()) <= 30 if run.anchor else not any(map(str.isalpha, run.text)) for run in runs
        ):
            return "in a row of short links"
    return None


def _drop_footer(layout: Layout, spots: list[Spot], headlines: set[Spot]) -> None:
    """An unmarked footer starts with the first unsubscribe link or copyright notice near the end."""
    acting = {spot.line for spot in spots if spot.dropped == ACTS and spot.shape != "picture"}
    start, room = len(layout.lines), min(_LONGEST_FOOTER, layout.length // 2)
    for index in reversed(range(len(layout.lines))):
        text = layout.lines[index].text
        if index in acting or (("20" in text or "19" in text) and _COPYRIGHT.search(text, 0, _LONGEST_NOTE)):
            start = index
        if (room := room - len(text)) < 0:
            break
    if start == len(layout.lines):
        return
    for spot in spots:
        if spot.line >= start + (spot.shape == "picture") and not (
            spot in headlines and spot.words.count > 3
        ):
            spot.dropped = spot.dropped or "in the footer"


def _by_target(spot: Spot, headline: bool, sender: str) -> str | None:
    target, words = spot.target, spot.words
    if target is None:
        return "not an http or https address"
    reason = chrome_by_url(target)
    if reason and not (headline and words.count > 4 and is_disputable(reason, target)):
        return reason
    if headline and (ACTIONS.occurs_in(words) if words.count < 9 else ACTIONS.opens(words)):
        reason = ACTS
    elif words.text and not spot.pointer and words.text.replace(" ", "") == sender:
        reason = "the publication's own name"
    elif spot.line < _MASTHEAD and not target.path and "?" not in target.url and spot.shape == "picture":
        reason = "the masthead"
    else:
        return None
    return None if has_slug(target) else reason
