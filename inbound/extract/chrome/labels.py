"""Chrome that is known by its words, or by the words around it."""

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.chrome.addresses import may_act
from inbound.extract.chrome.words import ABOUT_THE_MAIL, ACTIONS, LABELS, PROMPTS, WEB_VERSION
from inbound.extract.roles import Dropped
from inbound.text.phrases import Words

_LONGEST_PROMPT, _LONGEST_COMMAND, _LONGEST_NOTICE = 5, 7, 12  # words
LONGEST_NOTE = 350  # characters: a longer line is prose, whatever words it holds
_NEAR = 70  # characters
_READING = frozenset({"read", "more", "source", "story"})  # a pointer with one of these does not act
_ADDRESSING = frozenset({"your", "my", "our", "this", "these", "here", "me", "us"})
_PROMPTING = _ADDRESSING | {"on", "to", "all", "more", "now"}


def chrome_by_label(layout: Layout, anchor: AnchorFacts, headline: bool) -> Dropped | None:
    words = anchor.words
    if anchor.bare or not anchor.text:
        return None
    if ABOUT_THE_MAIL.occurs_in(words):
        if ACTIONS.occurs_in(words) and (not headline or _commands(layout, anchor)):
            return Dropped.ACTS
        if not headline and WEB_VERSION.occurs_in(words):
            return Dropped.WEB_VERSION
        if not headline and words.count <= _LONGEST_NOTICE:
            return Dropped.HOUSEKEEPING
    counted = anchor.text.lstrip("0123456789 ").partition(" (")[0]  # "12 comments", or "Comments (12)"
    if counted != anchor.text and anchor.is_label and LABELS.is_all_of(Words(counted)):
        return Dropped.SITE_BUTTON
    if headline or words.count > _LONGEST_PROMPT:
        return None
    # "Follow the money" is left to its series, and "Follow us on Mastodon" is not.
    may_be_title = anchor.is_set_apart and words.count > 2 and _PROMPTING.isdisjoint(words.words)
    if LABELS.is_all_of(words) or (PROMPTS.opens(words) and not may_be_title):
        return Dropped.SITE_BUTTON
    return Dropped.PROFILE if "@" in anchor.text.partition(" ")[0] else None


def _commands(layout: Layout, headline: AnchorFacts) -> bool:
    """ "Confirm your subscription" tells the reader to act; "How to verify email addresses" does not."""
    words = headline.words
    addressed = not words.text.isascii() or not _ADDRESSING.isdisjoint(words.words)
    if words.count > _LONGEST_COMMAND and layout.stands_out(headline.look) and "here" not in words.words:
        return False
    if addressed and (ACTIONS.opens(words) or not headline.look.heading):
        return not has_slug(headline.target)
    return ACTIONS.is_all_of(words) or (headline.is_label and may_act(headline.target))


def chrome_by_context(layout: Layout, anchor: AnchorFacts) -> Dropped | None:
    """ "To unsubscribe, click here": the words that say what a link does are often outside it."""
    if anchor.shape == "picture" or (anchor.is_set_apart and not (anchor.pointer or anchor.is_label)):
        return None
    if anchor.shape == "alone" and not anchor.before:
        introduced = anchor.line and (anchor.bare or "here" in anchor.words.words)
        if not introduced:
            return None
        around = layout.words(anchor.line - 1)
    elif len(layout.lines[anchor.line].text) <= LONGEST_NOTE:
        around = layout.words(anchor.line)
    elif anchor.pointer:
        around = Words(f"{anchor.before[-_NEAR:]} {anchor.after[:_NEAR]}")
    else:
        return None
    if not ABOUT_THE_MAIL.occurs_in(around):
        return None
    acts = anchor.pointer and ACTIONS.occurs_in(around) and _READING.isdisjoint(anchor.words.words)
    return Dropped.ACTS if acts else Dropped.HOUSEKEEPING
