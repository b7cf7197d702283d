"""What a link in a short mail is: a headline, or a button that was made for one reader."""

import re
from dataclasses import dataclass

from inbound.extract.account.words import ACCESS, CONFIRM, CONFIRMING_URL, LEAVING, READING, SUBSCRIPTION
from inbound.mail.body.document import Anchor, Document
from inbound.mail.headers import one_line
from inbound.mail.model import Mail
from inbound.text.phrases import Words
from inbound.urls.resolve import Target, resolve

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
        if not (is_headline(anchor) or READING.match(anchor.text.lower())):
            label = one_line(anchor.text or anchor.alt or anchor.href) or ""
            actions.setdefault(anchor.href, Action(label, anchor.href))
    return {
        action: target
        for action in actions.values()
        if (target := resolve(action.href)) and not LEAVING.search(f"{action.text} {target.path}".lower())
    }


def is_headline(anchor: Anchor) -> bool:
    return anchor.look.heading and is_title(anchor.text)


def is_title(label: str) -> bool:
    if Words(label).count <= _LONGEST_BUTTON or "://" in label:
        return False
    return not (asks_to_confirm(label.lower()) or ACCESS.search(label.lower()))


def is_personal(target: Target) -> bool:
    """Whether a link ends in a code made for one reader, and not in an article's name."""
    whole = target.opaque or CONFIRMING_URL.search(target.url)
    path = target.path if whole else target.path.rpartition("/")[2]
    address = f"{path} {target.query} {target.fragment}"[:_SEARCHED_CHARACTERS]
    return bool(_CODE.search(address)) and not SLUG.search(target.path)


def is_on_senders_site(mail: Mail, target: Target) -> bool:
    """A shared document or a tracked story has a code too, but is elsewhere."""
    if not (mail.sender and target.site):
        return False
    domain, site = "." + mail.sender.address.rpartition("@")[2], f".{target.site}"
    return site.endswith(domain) or domain.endswith(site)


def asks_to_confirm(text: str) -> bool:
    """Both words in one sentence, since news also confirms things and most footers mention a subscription."""
    return any(CONFIRM.search(part) and SUBSCRIPTION.search(part) for part in re.split(r"[.!?。]\s|\n", text))
