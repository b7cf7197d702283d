"""What a link in a short mail is: a headline, or a button that was made for one reader."""

import re
from dataclasses import dataclass

from inbound.extract.account import words
from inbound.extract.chrome.words import WEB_VERSION
from inbound.mail.body.document import Anchor, Document, Look
from inbound.mail.headers import one_line
from inbound.mail.model import Mail
from inbound.text.phrases import Words
from inbound.urls.resolve import Target, resolve
from inbound.urls.sites import publishes_on

_LONGEST_BUTTON = 3  # words
_SEARCHED_CHARACTERS = 1000

_CODE = re.compile(
    r"(?<![a-z0-9])(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{16}|[0-9a-f]{8}-[0-9a-f]{4}-"
    r"|(?-i:(?<![\w-])(?=[\w-]*?[a-z][A-Z][\w-]*?[a-z][A-Z])[\w-]{20})",
    re.IGNORECASE,
)
SLUG = re.compile(r"[/-][a-z]{2,20}-[a-z]{1,20}-[a-z]{2,20}-[a-z]{2}")


@dataclass(frozen=True, slots=True)
class Action:
    """A link that acts for the reader, exactly as it was sent."""

    text: str
    href: str


def possible_actions(document: Document) -> dict[Action, Target]:
    """Each web link once, but for headlines and those that end a subscription."""
    actions: dict[str, Action] = {}
    for anchor in sorted(document.anchors, key=lambda anchor: not anchor.text):
        if not (is_headline(anchor) or words.READING.match(anchor.text.lower())):
            label = one_line(anchor.text or anchor.alt or anchor.href) or ""
            actions.setdefault(anchor.href, Action(label, anchor.href))
    return {
        action: target
        for action in actions.values()
        if (target := resolve(action.href))
        and not words.LEAVING.search(f"{action.text} {target.path}".lower())
    }


def is_headline(anchor: Anchor) -> bool:
    return anchor.look.heading and is_title(anchor.text)


def is_button(anchor: Anchor) -> bool:
    return anchor.look.background not in ("", Look().background)


def is_story(anchor: Anchor) -> bool:
    label = anchor.text.lower()
    if words.READING.match(label) or SLUG.search(anchor.href.partition("?")[0]):
        return not is_web_version(label)
    if not is_title(anchor.text) or words.RESETTING_URL.search(anchor.href) or is_web_version(label):
        return False
    return not (words.REQUEST.search(label) and words.CREDENTIALS.search(label))


def is_web_version(label: str) -> bool:
    return WEB_VERSION.occurs_in(Words(label))


def is_wordy(label: str) -> bool:
    return Words(label).count > _LONGEST_BUTTON and "://" not in label


def is_title(label: str) -> bool:
    return is_wordy(label) and not (asks_to_confirm(label.lower()) or words.ACCESS.search(label.lower()))


def is_personal(target: Target) -> bool:
    """Whether a link ends in a code made for one reader, and not in an article's name."""
    if SLUG.search(target.path):
        return False
    whole = target.opaque or words.CONFIRMING_URL.search(target.url)
    path = target.path if whole else target.path.rpartition("/")[2]
    return bool(_CODE.search(f"{path} {target.query} {target.fragment}"[:_SEARCHED_CHARACTERS]))


def is_on_senders_site(mail: Mail, target: Target) -> bool:
    """A shared document or a tracked story has a code too, but is elsewhere."""
    return publishes_on(mail.sender.address if mail.sender else None, target.site)


def asks_to_confirm(text: str) -> bool:
    """Both words in one sentence, since news also confirms things and most footers mention a subscription."""
    sentences = re.split(r"[.!?。]\s|\n", text) if words.CONFIRM.search(text) else []
    return any(words.CONFIRM.search(one) and words.SUBSCRIPTION.search(one) for one in sentences)
