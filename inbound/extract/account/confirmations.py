"""Recognises a mail that waits for a click: a subscription, double opt-in or forwarding confirmation."""

import re

from inbound.extract.account import words
from inbound.extract.account.links import (
    SLUG,
    Action,
    asks_to_confirm,
    is_on_senders_site,
    is_personal,
    is_story,
    is_title,
    possible_actions,
)
from inbound.mail.body.document import Document
from inbound.mail.model import Mail
from inbound.urls.resolve import Target

# Above these a mail is something to read.
_MAX_ANCHORS = 20
_MAX_LINES = 80
_MAX_CHARACTERS = 3000
# With no word that we know to go by, a mail has to be this bare.
_BARE_LINKS = 3
_BARE_CHARACTERS = 800
_SHORTEST_REQUEST = 20  # characters beside the link
_MOST_TITLES = 2


def confirmation_links(mail: Mail, document: Document) -> tuple[Action, ...]:
    """The links that confirm, exactly as sent. Empty for any other mail."""
    if not 0 < len(document.anchors) <= _MAX_ANCHORS or len(document.lines) > _MAX_LINES:
        return ()
    if sum(len(line.text) for line in document.lines if "://" not in line.text) > _MAX_CHARACTERS:
        return ()
    text = re.sub(r"https?://\S+", "", document.visible_text).lower()
    links = possible_actions(document)
    personal = [action for action, target in links.items() if is_personal(target)]
    subject = (mail.subject or "").lower()
    asks = asks_to_confirm(subject) or (words.CONFIRM.search(text) and words.IGNORE.search(text))

    if not asks and words.RECEIPT.search(subject):
        return ()

    by_url = [
        action
        for action, target in links.items()
        if (asks or action in personal)
        and words.CONFIRMING_URL.search(target.url)
        and not SLUG.search(target.path)
    ]
    by_label = [action for action in (links if asks else personal) if _label_confirms(action.text.lower())]
    if by_url or by_label:
        return tuple(dict.fromkeys(by_url + by_label))
    if asks:  # or is about such things: behind a tracker, every story's link is personal
        titles = sum(is_title(anchor.text) for anchor in document.anchors if not anchor.look.heading)
        return tuple(personal) if titles <= _MOST_TITLES else ()
    if len(personal) != 1:
        return ()
    from_list = mail.list_id or mail.list_unsubscribe or words.LEAVING.search(text)
    bare = len(links) <= _BARE_LINKS and len(text) <= _BARE_CHARACTERS
    to_read = from_list or any(map(is_story, document.anchors))
    signs_in = bare and not to_read and _signs_in(mail, text, personal[0], links[personal[0]])
    return tuple(personal) if signs_in or asks_to_confirm(text) else ()


def _signs_in(mail: Mail, text: str, action: Action, target: Target) -> bool:
    if is_title(action.text) or len(text.replace(action.text.lower(), "").strip()) < _SHORTEST_REQUEST:
        return False
    return is_on_senders_site(mail, target) or bool(words.ACCESS.search(text))


def _label_confirms(label: str) -> bool:
    if label.startswith("http") or len(label) > 80:
        return False
    return asks_to_confirm(label) or (
        len(label.split()) <= 2 and len(label) <= 20 and bool(words.CONFIRM.search(label))
    )
