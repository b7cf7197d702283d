"""From stories to links: one for each page, with its title, summary and author made fit to store."""

import re
from collections import defaultdict

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.authors import attribute
from inbound.extract.model import Link
from inbound.extract.roles import Dropped, Roles, Story
from inbound.extract.stories.titles import clip, without_urls
from inbound.mail.headers import one_line
from inbound.urls.resolve import Target

MAX_TITLE, MAX_SUMMARY = 1_000, 600  # characters
Links = dict[AnchorFacts, Link]

_PRECEDENCE = {"article": 0, "sponsor": 1, "mention": 2}
_MINUTES = r"(?:[^\W\d]{1,12}:? )?\d{1,3}[- ]?(?:min|分|분|мин)[^()\[\]]{0,20}"
_TRAILING_NOTE = re.compile(rf"[(\[（](?:{_MINUTES}|sponsor(?:ed)?)[)\]）]$", re.I)
_LEADING_MARK = re.compile(
    r"(?:[-*•・→>»\u200d\u25a0-\u27bf\ufe0f\U0001f300-\U0001faff] ?|\(?\d{1,2}(?:[.)] |[、．])|\[[A-Z]+\] )+"
)


def find_repeats(stories: list[Story]) -> Roles:
    """Behind trackers, a table of contents or a citation repeats an article only by its title."""
    articles = [story for story in stories if story.kind == "article" and (story.title or "").count(" ") > 1]
    articles.sort(key=lambda story: -story.anchor.weight)
    best = {(story.title or "").casefold(): story for story in reversed(articles)}
    repeats = [s for s in stories if best.get((s.title or "").casefold(), s) is not s]
    return {story.anchor: Dropped.REPEAT for story in repeats if story.anchor.target.opaque}


def assemble(targets: dict[Story, Target]) -> Links:
    """A page keeps the position of its first link, and the first title and byline of its highest kind."""
    links = {}
    for page, stories in _group_by_page(targets).items():
        best, *repeats = sorted(stories, key=lambda story: _PRECEDENCE[story.kind])
        title, summary, byline, target = best.title, best.summary, best.byline, targets[best]
        for other in repeats:
            title, summary, byline = title or other.title, summary or other.summary, byline or other.byline
            if title and title[-1] == "…" and other.title and other.title.startswith(title[:-1]):
                title, summary = other.title, other.summary or summary  # a player or a preview clipped it
        title = _clean_title(title) if title else None
        summary = one_line(clip(without_urls(summary[: 2 * MAX_SUMMARY]), MAX_SUMMARY)) if summary else None
        href, author, site = best.anchor.element.href, attribute(target, byline), target.site
        links[best.anchor] = Link(target.url, page, href, site, best.kind, title, summary, author, best.place)
    return links


def _group_by_page(targets: dict[Story, Target]) -> dict[bytes, list[Story]]:
    """Separately headlined parts of a page count as pages."""
    parts: defaultdict[bytes, dict[str, str | None]] = defaultdict(dict)
    for story, target in targets.items():
        if target.fragment and story.kind == "article":
            parts[target.url_hash].setdefault(target.fragment, story.title)
    divided = {page for page, titles in parts.items() if len(set(titles.values())) > 1}
    pages: defaultdict[bytes, list[Story]] = defaultdict(list)
    for story, target in targets.items():
        pages[target.section_hash if target.url_hash in divided else target.url_hash].append(story)
    return pages


def _clean_title(title: str) -> str | None:
    title = one_line(without_urls(title[: 2 * MAX_TITLE])) or ""
    if mark := _LEADING_MARK.match(title):
        title = title[mark.end() :]
    if title.endswith((")", "]", "）")):
        title = _TRAILING_NOTE.sub("", title)
    return clip(title.rstrip(" :：→›"), MAX_TITLE) or None
