"""Finds elsewhere in the mail the destinations that opaque trackers hide."""

import re
from itertools import islice

from inbound.extract.chrome_urls import ON_THE_WEB, chrome_by_url
from inbound.extract.spots import Spot
from inbound.extract.story import Story
from inbound.extract.words_chrome import WEB_VERSION
from inbound.mail.body.limits import MAX_LINKS
from inbound.mail.body.plain_text import FOOTNOTE, URL
from inbound.mail.model import Mail
from inbound.text.phrases import Words
from inbound.urls.platforms import PRIVATE_POST, PUBLIC_POST
from inbound.urls.resolve import Target, resolve

_URL = re.compile(URL)
# A URL, roughly, or a footnote's number. Most URLs are long trackers, whose exact end does not matter.
_REFERENCE = re.compile(r"https?://([\w.-]+)[!#-'*-;=?-Z_-~]*|\[(\d{1,4})\]")

_KEY = 8  # letters; a shorter label, such as "here", proves nothing
_SLUG_KEY = 14
_LONGEST_LABEL = 240
_LONGEST_TEXT = 1_000_000
_MOST_RIVALS = 50
_POST_HEADER = 6  # lines below the title


def reveal_from_slugs(spots: list[Spot], stories: list[Story]) -> None:
    """Another link may spell out the story's title in its path. That link is then the same page."""
    opaque = [story for story in stories if story.target.opaque]
    claimed = {story.spot for story in stories}
    hidden: dict[str, Story] = {}
    for spot in spots if opaque else ():
        target = resolve(spot.anchor.href) if spot.dropped == ON_THE_WEB else spot.target
        if target is None or target.opaque or "?" in target.url or spot in claimed:
            continue
        if len(slug := _letters(target.path.rpartition("/")[2])) < _SLUG_KEY:
            continue
        hidden = hidden or {_letters(story.title or "")[:_SLUG_KEY]: story for story in opaque}
        story = hidden.get(slug[:_SLUG_KEY])
        if story and _letters(story.title or "").startswith(slug):
            spot.dropped = "another address of a story"
            if story.target.opaque:
                story.target = target


def reveal_own_post(mail: Mail, spots: list[Spot], stories: list[Story]) -> None:
    """The buttons around a post's title, or its text part, have an address that holds no sign-in token."""
    post = next((story for story in stories if story.kind == "article"), None)
    if post is None or not (private := PRIVATE_POST.match(post.spot.target.url if post.spot.target else "")):
        return
    ids = {story: match[1] for story in stories if (match := PRIVATE_POST.match(story.target.url))}
    if any(story.kind == "article" and ids[story] != private[1] for story in ids):
        return  # a digest, whose buttons may belong to any of its posts
    buttons = [
        spot.anchor.href
        for spot in spots
        if spot.line <= post.line + _POST_HEADER and spot.shape != "inline" and spot.words.count <= 4
    ]
    for target in filter(None, map(resolve, [post.target.url, *_own_address(mail.text or ""), *buttons])):
        if (public := PUBLIC_POST.match(target.url)) and (page := resolve(public[0])):
            for story in ids:
                if ids[story] == private[1]:
                    story.target = page
            return


def reveal_from_text(mail: Mail, stories: list[Story]) -> None:
    """The text part often has the direct URL after the same words."""
    hidden = [story for story in stories if story.target.opaque]
    if not (hidden and mail.text and mail.html):
        return
    text = mail.text[:_LONGEST_TEXT]
    by_ending = _labelled_urls(text, {story.target.host for story in hidden})
    subject = _letters(mail.subject or "")
    for story in hidden if by_ending else ():
        for label in map(_letters, dict.fromkeys((story.spot.text, story.title or ""))):
            if len(label) < _KEY:
                continue
            rivals = by_ending.get(label[-_KEY:], [])[:_MOST_RIVALS]
            urls = {url for before, url in rivals if before.endswith(label)}
            if not urls and label == subject and story.kind == "article":
                urls = _own_address(text)
            if urls and (target := _only_page(urls)):
                story.target = target
                break


def _labelled_urls(text: str, trackers: set[str]) -> dict[str, list[tuple[str, str]]]:
    """Each URL with the letters that stand before it, by the last few of them."""
    listed = FOOTNOTE.findall(text) if "[1]" in text else []
    notes = {number: url for number, url in listed if url.split("/", 3)[2] not in trackers}
    found: dict[str, list[tuple[str, str]]] = {}
    position = 0
    for reference in islice(_REFERENCE.finditer(text), MAX_LINKS):
        start, end = reference.span()
        url = notes.get(reference[2])
        if reference[1] and reference[1] not in trackers and start >= position:
            exact = _URL.match(text, start)
            url, end = (exact[0], exact.end()) if exact else (None, end)
        if url:
            before = _letters(text[max(position, start - _LONGEST_LABEL) : start])
            found.setdefault(before[-_KEY:], []).append((before, url))
        position = max(position, end)
    return found


def _own_address(text: str) -> set[str]:
    """The text of a single post often opens by saying where it is on the web."""
    opening = text[:_LONGEST_LABEL].lstrip().partition("\n")[0]
    url = _URL.search(opening)
    return {url[0]} if url and WEB_VERSION.occurs_in(Words(opening[: url.start()])) else set()


def _only_page(urls: set[str]) -> Target | None:
    """The same words on links to several pages prove nothing."""
    targets = [target for target in map(resolve, sorted(urls)) if target]
    if len({target.url_hash for target in targets}) != 1 or targets[0].opaque or chrome_by_url(targets[0]):
        return None
    return targets[0]


def _letters(text: str) -> str:
    return "".join(Words(text).words)
