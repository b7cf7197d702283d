"""Spots a mail that waits for a click: a subscription, double opt-in or forwarding confirmation."""

import re
from dataclasses import dataclass

from inbound.extract.account.words import (
    ACCESS,
    CONFIRM,
    CONFIRMING_URL,
    IGNORE,
    LEAVING,
    RECEIPT,
    SUBSCRIPTION,
)
from inbound.mail.body.document import Anchor, Document
from inbound.mail.headers import one_line
from inbound.mail.model import Mail
from inbound.text.phrases import Words
from inbound.urls.resolve import Target, resolve

# Above these a mail is something to read.
_MAX_ANCHORS = 20
_MAX_LINES = 80
_MAX_CHARACTERS = 3000
# With no word that we know to go by, a mail has to be this bare.
_BARE_LINKS = 3
_BARE_CHARACTERS = 800
_SHORTEST_REQUEST = 20  # characters beside the link
_LONGEST_BUTTON = 3  # words
_MOST_TITLES = 2

_TOKEN = re.compile(
    r"(?<![a-z0-9])(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{16}|[0-9a-f]{8}-[0-9a-f]{4}-", re.IGNORECASE
)
_SLUG = re.compile(r"[/-][a-z]{2,20}-[a-z]{1,20}-[a-z]{2,20}-[a-z]{2}")


@dataclass(frozen=True, slots=True)
class Action:
    """A link that acts for the reader, exactly as it was sent."""

    text: str
    href: str


def confirmation_links(mail: Mail, document: Document) -> tuple[Action, ...]:
    """The links that confirm, exactly as sent. Empty for any other mail."""
    if not 0 < len(document.anchors) <= _MAX_ANCHORS or len(document.lines) > _MAX_LINES:
        return ()
    if sum(len(line.text) for line in document.lines) > _MAX_CHARACTERS + _printed_urls(document):
        return ()
    links = _links(document)
    personal = [action for action, target in links.items() if _is_personal(target)]
    subject = (mail.subject or "").lower()
    text = re.sub(r"https?://\S+", "", document.visible_text).lower()
    asks = _asks(subject) or (CONFIRM.search(text) and IGNORE.search(text))

    if not asks and RECEIPT.search(subject):
        return ()

    by_url = [
        action
        for action, target in links.items()
        if CONFIRMING_URL.search(target.url)
        and not _SLUG.search(target.path)
        and (asks or action in personal)
    ]
    by_label = [action for action in (links if asks else personal) if _label_confirms(action.text.lower())]
    if by_url or by_label:
        return tuple(dict.fromkeys(by_url + by_label))
    if asks:  # or is about such things: behind a tracker, every story's link is personal
        titles = sum(_is_title(anchor.text) for anchor in document.anchors if not anchor.look.heading)
        return tuple(personal) if titles <= _MOST_TITLES else ()
    if len(personal) != 1:
        return ()
    from_list = mail.list_id or mail.list_unsubscribe or LEAVING.search(text)
    bare = len(links) <= _BARE_LINKS and len(text) <= _BARE_CHARACTERS
    signs_in = bare and not from_list and _signs_in(mail, text, personal[0], links[personal[0]])
    return tuple(personal) if signs_in or _asks(text) else ()


def _is_headline(anchor: Anchor) -> bool:
    return anchor.look.heading and _is_title(anchor.text)


def _is_title(label: str) -> bool:
    words = Words(label)
    return (
        words.count > _LONGEST_BUTTON
        and "://" not in label
        and not (_asks(label.lower()) or ACCESS.search(label.lower()))
    )


def _signs_in(mail: Mail, text: str, action: Action, target: Target) -> bool:
    """A shared document or a tracked story has a code too, but is not on its sender's own site."""
    if _is_title(action.text) or len(text.replace(action.text.lower(), "").strip()) < _SHORTEST_REQUEST:
        return False
    domain = "." + mail.sender.address.rpartition("@")[2] if mail.sender else ""
    site = f".{target.site}"
    at_home = domain and target.site and (site.endswith(domain) or domain.endswith(site))
    return bool(at_home or ACCESS.search(text))


def _printed_urls(document: Document) -> int:
    return sum(len(anchor.text) for anchor in document.anchors if anchor.text.startswith("http"))


def _links(document: Document) -> dict[Action, Target]:
    """Each web link once, but for headlines and those that end a subscription."""
    actions: dict[str, Action] = {}
    for anchor in sorted(document.anchors, key=lambda anchor: not anchor.text):
        if not (_is_headline(anchor) or anchor.text.startswith(("How ", "Why ", "What "))):
            label = one_line(anchor.text or anchor.alt or anchor.href) or ""
            actions.setdefault(anchor.href, Action(label, anchor.href))
    return {
        action: target
        for action in actions.values()
        if (target := resolve(action.href)) and not LEAVING.search(f"{action.text} {target.path}".lower())
    }


def _is_personal(target: Target) -> bool:
    """Whether a link ends in a code made for one reader, and not in an article's name."""
    path = target.path if target.opaque else target.path.rpartition("/")[2]
    query = target.url.partition("?")[2]
    if CONFIRMING_URL.search(target.url):
        path = target.path
    return bool(_TOKEN.search(f"{path} {query}"[:1000])) and not _SLUG.search(target.path)


def _asks(text: str) -> bool:
    """Both words in one sentence, since news also confirms things and most footers mention a subscription."""
    return any(CONFIRM.search(part) and SUBSCRIPTION.search(part) for part in re.split(r"[.!?。]\s|\n", text))


def _label_confirms(label: str) -> bool:
    if label.startswith("http") or len(label) > 80:
        return False
    return _asks(label) or (len(label.split()) <= 2 and len(label) <= 20 and bool(CONFIRM.search(label)))
