"""Finds the stories in a mail: the stages in order, and the reason for each link kept or dropped."""

from dataclasses import dataclass

from inbound.extract.account import confirmation_links, is_account_mail
from inbound.extract.authors import attribute
from inbound.extract.buttons import follow_buttons
from inbound.extract.bylines import find_bylines
from inbound.extract.cards import MAX_SUMMARY, clean_title, clip, deal_cards, summarise
from inbound.extract.chrome import drop_chrome
from inbound.extract.destinations import reveal_from_slugs, reveal_from_text, reveal_own_post
from inbound.extract.headlines import find_headlines
from inbound.extract.layout import Layout
from inbound.extract.mentions import find_mentions, promote_in_short_mail
from inbound.extract.model import Action, Link
from inbound.extract.pictures import follow_pictures
from inbound.extract.roundups import find_roundups
from inbound.extract.sections import notice_lines, paid_lines
from inbound.extract.spots import Spot, find_spots
from inbound.extract.story import Story
from inbound.mail.body.document import Document
from inbound.mail.forwards.words import PREFIX
from inbound.mail.headers import one_line
from inbound.mail.model import Mail

_PRECEDENCE = {"article": 2, "sponsor": 1, "mention": 0}


@dataclass(frozen=True, slots=True)
class Ruling:
    href: str
    text: str
    kept: bool
    reason: str


def extract(mail: Mail, document: Document) -> tuple[list[Link], tuple[Action, ...]]:
    """One link for each page, in the order of the mail, and the links that wait for a confirming click."""
    actions = confirmation_links(mail, document)
    return [_link(story) for story in _read(mail, document, actions)[1]], actions


def extract_links(mail: Mail, document: Document) -> list[Link]:
    return extract(mail, document)[0]


def explain(mail: Mail, document: Document) -> list[Ruling]:
    """One ruling for each anchor."""
    spots, stories = _read(mail, document, confirmation_links(mail, document))
    kept = {story.spot: f"{story.kind}: {story.reason}" for story in stories}
    return [
        Ruling(
            spot.anchor.href,
            spot.anchor.text or spot.text,
            spot in kept,
            kept.get(spot) or spot.dropped or "",
        )
        for spot in spots
    ]


def _read(mail: Mail, document: Document, actions: tuple[Action, ...]) -> tuple[list[Spot], list[Story]]:
    layout = Layout(document)
    spots = find_spots(document)
    account_mail, hrefs = is_account_mail(mail, document), {action.href for action in actions}
    for spot in spots:
        if account_mail or spot.anchor.href in hrefs:
            spot.dropped = "in account mail" if account_mail else "confirms for the reader"
    drop_chrome(mail, layout, spots)

    stories = find_headlines(layout, _unclaimed(spots, []), mail.subject)
    stories += follow_buttons(layout, _unclaimed(spots, stories), stories)
    stories += follow_pictures(layout, _unclaimed(spots, stories), stories)
    stories = stories or promote_in_short_mail(layout, _unclaimed(spots, []))
    stories.sort(key=lambda story: story.line)
    deal_cards(layout, stories)
    _describe(layout, _unclaimed(spots, stories), stories)
    reveal_from_slugs(spots, stories)
    paid, notices = paid_lines(layout, stories), notice_lines(layout, stories)

    stories += find_roundups(layout, _unclaimed(spots, stories), stories)
    stories += find_mentions(layout, _unclaimed(spots, stories), stories)
    for story in stories:
        if story.line in paid or layout.region(story.spot.look) == "sponsor":
            story.kind, story.reason = "sponsor", "marked as paid"
        elif story.line in notices and story.kind == "article":
            story.kind, story.reason = "mention", "listed among jobs or events"
    reveal_own_post(mail, spots, stories)
    reveal_from_text(mail, stories)
    stories = _one_per_page(spots, stories)
    if len(stories) == 1 and stories[0].spot.bare and not stories[0].title:
        subject = mail.subject or ""
        stories[0].title = subject[prefix.end() :] if (prefix := PREFIX.match(subject)) else subject
    return spots, stories


def _unclaimed(spots: list[Spot], stories: list[Story]) -> list[Spot]:
    claimed = {story.spot for story in stories}
    return [spot for spot in spots if not spot.dropped and spot not in claimed]


def _describe(layout: Layout, spots: list[Spot], stories: list[Story]) -> None:
    bylines = find_bylines(layout, stories)
    for story in stories:
        byline = bylines.get(story)
        story.byline = byline.name if byline else None
        story.summary = summarise(layout, story, byline.line if byline else None)
    credits = {byline.line for byline in bylines.values()}
    names = {story.line: byline.name for story, byline in bylines.items()}
    for spot in spots:
        if spot.line in credits or spot.text in names.get(spot.line, ""):
            spot.dropped = "a byline"


def _one_per_page(spots: list[Spot], stories: list[Story]) -> list[Story]:
    """A page keeps the place of its first link, and the first title and byline of its highest kind."""
    order = {spot: number for number, spot in enumerate(spots)}
    pages: dict[bytes, Story] = {}
    for story in sorted(stories, key=lambda story: order[story.spot]):
        best = pages.setdefault(story.target.url_hash, story)
        if best is story:
            continue
        if _PRECEDENCE[story.kind] > _PRECEDENCE[best.kind]:
            best, story = story, best
            pages[best.target.url_hash] = best
        best.title, best.summary = best.title or story.title, best.summary or story.summary
        best.byline = best.byline or story.byline
        story.spot.dropped = "repeats another link"
    return list(pages.values())


def _link(story: Story) -> Link:
    target, href = story.target, story.spot.anchor.href
    title, summary = clean_title(story.title), one_line(clip(story.summary, MAX_SUMMARY) or "")
    author = attribute(target, story.byline)
    return Link(target.url, target.url_hash, href, target.site, story.kind, title, summary, author)
