"""Takes from the text part the destinations that the HTML hides behind opaque trackers."""

import re

from inbound.extract.chrome_urls import chrome_by_url
from inbound.extract.phrases import Words
from inbound.extract.story import Story
from inbound.extract.urls import Target, resolve
from inbound.extract.words_chrome import WEB_VERSION
from inbound.mail.document_text import FOOTNOTE, URL
from inbound.mail.html_limits import MAX_LINKS
from inbound.mail.model import Mail

_REFERENCE = re.compile(rf"({URL})|\[(\d{{1,4}})\]")
_NOT_LETTERS = re.compile(r"[\W_]+")
_KEY = 8  # letters; a shorter label, such as "here", proves nothing
_LONGEST_LABEL = 400
_LONGEST_TEXT = 1_000_000


def reveal_destinations(mail: Mail, stories: list[Story]) -> None:
    hidden = [story for story in stories if story.target.opaque]
    if not (hidden and mail.text and mail.html):
        return
    text = mail.text[:_LONGEST_TEXT]
    by_ending = _labelled_urls(text, {story.target.host for story in hidden})
    subject = _letters(mail.subject or "")
    for story in hidden if by_ending else ():
        for label in dict.fromkeys((_letters(story.spot.text), _letters(story.title or ""))):
            urls = {url for before, url in by_ending.get(label[-_KEY:], ())[:50] if before.endswith(label)}
            if not urls and label == subject and story.kind == "article":
                urls = _own_address(text)
            if len(label) >= _KEY and (target := _only_page(urls)):
                story.target = target
                break


def _labelled_urls(text: str, trackers: set[str]) -> dict[str, list[tuple[str, str]]]:
    """Each URL with the letters that stand before it, by the last few of them."""
    notes = dict(FOOTNOTE.findall(text)) if "]" in text and "[1]" in text else {}
    found: dict[str, list[tuple[str, str]]] = {}
    position = 0
    for _, reference in zip(range(MAX_LINKS), _REFERENCE.finditer(text), strict=False):
        url = reference[1] or notes.get(reference[2])
        if url and url.split("/", 3)[2] not in trackers:
            before = _letters(text[max(position, reference.start() - _LONGEST_LABEL) : reference.start()])
            found.setdefault(before[-_KEY:], []).append((before, url))
        position = reference.end()
    return found


def _own_address(text: str) -> set[str]:
    """The text of a single post often opens by saying where it is on the web."""
    opening = text[:_LONGEST_LABEL].lstrip().partition("\n")[0]
    url = _REFERENCE.search(opening)
    return {url[1]} if url and url[1] and WEB_VERSION.occurs_in(Words(opening[: url.start()])) else set()


def _only_page(urls: set[str]) -> Target | None:
    targets = [target for target in map(resolve, sorted(urls)) if target and not target.opaque]
    if len({target.url_hash for target in targets}) != 1 or chrome_by_url(targets[0]):
        return None
    return targets[0]


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).casefold()
