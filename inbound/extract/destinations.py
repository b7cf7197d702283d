"""Finds elsewhere in the mail the destinations that opaque trackers hide."""

import re
from itertools import islice

from inbound.extract.anchors.facts import LONGEST_LABEL
from inbound.extract.chrome.addresses import chrome_by_address
from inbound.extract.chrome.words import WEB_VERSION
from inbound.extract.roles import Story
from inbound.mail.body.document import Document
from inbound.mail.body.limits import MAX_LINKS
from inbound.mail.body.plain_text import URL
from inbound.mail.model import Mail
from inbound.text.phrases import Words
from inbound.urls.platforms import PRIVATE_POST, PUBLIC_POST
from inbound.urls.resolve import Target, resolve

_URL = re.compile(URL)
# Most URLs are long trackers, whose exact end does not matter.
_ROUGH_URL = re.compile(r"https?://([\w.-]+)[!#-'*-;=?-Z_-~]*")
_KEY = 8  # letters; a shorter label, such as "here", proves nothing
_LONGEST_LABEL, _LONGEST_TEXT = 240, 1_000_000  # characters
_MOST_RIVALS = 50
_POST_HEADER = 6  # lines below the title


def find_destinations(mail: Mail, document: Document, stories: list[Story]) -> dict[Story, Target]:
    """Where each story leads, as directly as the mail tells."""
    targets = {story: story.anchor.target for story in stories} | _public_post(mail, document, stories)
    hidden = [story for story in stories if targets[story].opaque]
    return targets | _from_text_part(mail, hidden) if hidden else targets


def _public_post(mail: Mail, document: Document, stories: list[Story]) -> dict[Story, Target]:
    """A post that is linked by its id has its public address in the header, the text part or its buttons."""
    post = next((story for story in stories if story.kind == "article"), None)
    if post is None or not PRIVATE_POST.match(post.anchor.target.url):
        return {}
    ids = {story: found[1] for story in stories if (found := PRIVATE_POST.match(story.anchor.target.url))}
    if any(story.kind == "article" and ids[story] != ids[post] for story in ids):
        return {}  # a digest, whose buttons may belong to any of its posts
    labels = {"", *[line.text for line in document.lines[: post.line + _POST_HEADER + 1]]}
    header = [a for a in document.anchors if a.first <= post.line + _POST_HEADER and a.text in labels]
    buttons = [a.href for a in reversed(header) if a.text.count(" ") < LONGEST_LABEL]
    for target in filter(None, map(resolve, [*buttons, *_own_address(mail)])):
        if (public := PUBLIC_POST.match(target.url)) and (page := resolve(public[0])):
            return {story: page for story in ids if ids[story] == ids[post]}
    return {}


def _from_text_part(mail: Mail, hidden: list[Story]) -> dict[Story, Target]:
    """The text part often has the direct URL after the same words."""
    text = (mail.text or "")[:_LONGEST_TEXT] if mail.html else ""
    by_ending = _labelled_urls(text, {story.anchor.target.host for story in hidden})
    subject = Words(mail.subject or "").letters
    found: dict[Story, Target] = {}
    for story in hidden if by_ending or mail.post_url else ():
        title = story.anchor.words if story.title == story.anchor.text else Words(story.title or "")
        for label in dict.fromkeys((story.anchor.words.letters, title.letters)):
            rivals = by_ending.get(label[-_KEY:], [])[:_MOST_RIVALS] if len(label) >= _KEY else []
            urls = {url for before, url in rivals if before.endswith(label)}
            if not urls and label and label == subject and story.kind == "article":
                urls = set(_own_address(mail)[:1])
            pages = {target.url_hash: target for target in map(resolve, sorted(urls)) if target}
            if len(pages) == 1:  # the same words on links to several pages prove nothing
                [target] = pages.values()
                found |= {} if target.opaque or chrome_by_address(target) else {story: target}
                break
    return found


def _labelled_urls(text: str, trackers: set[str]) -> dict[str, list[tuple[str, str]]]:
    """Each URL with the letters that stand before it, by the last few of them."""
    found: dict[str, list[tuple[str, str]]] = {}
    position = 0
    for rough in islice(_ROUGH_URL.finditer(text), MAX_LINKS):
        # An address may run on over others, which would else be read again from each of their starts.
        is_new = rough.start() >= position and rough[1] not in trackers
        if url := _URL.match(text, rough.start()) if is_new else None:
            before = Words(text[max(position, url.start() - _LONGEST_LABEL) : url.start()]).letters
            found.setdefault(before[-_KEY:], []).append((before, url[0]))
        position = max(position, (url or rough).end())
    return found


def _own_address(mail: Mail) -> list[str]:
    """The text of a single post often opens by saying where it is on the web."""
    opening = (mail.text or "")[:_LONGEST_LABEL].lstrip().partition("\n")[0]
    stated = [url[0] for url in _URL.finditer(opening)][:1] if WEB_VERSION.occurs_in(Words(opening)) else []
    return [mail.post_url, *stated] if mail.post_url else stated
