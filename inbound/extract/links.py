"""Finds the links in a mail: facts about each anchor, then a role and a reason, then assembly."""

from collections.abc import Sequence
from dataclasses import dataclass

from inbound.extract.account import Action, confirmation_links, is_account_mail
from inbound.extract.anchors.facts import AnchorFacts, gather_facts
from inbound.extract.anchors.layout import Layout
from inbound.extract.assemble import assemble, find_repeats
from inbound.extract.bylines.choose import byline_links, find_bylines
from inbound.extract.chrome.rules import find_chrome
from inbound.extract.destinations import find_destinations
from inbound.extract.learning import find_places
from inbound.extract.model import Link
from inbound.extract.roles import Dropped, Roles, Story, stories_in
from inbound.extract.stories.briefs import find_briefs
from inbound.extract.stories.buttons import follow_buttons
from inbound.extract.stories.cards import find_blurb, find_cards
from inbound.extract.stories.headlines import find_headlines
from inbound.extract.stories.lists import find_list_items
from inbound.extract.stories.mentions import find_mentions
from inbound.extract.stories.own_post import find_own_post, promote_in_short_mail
from inbound.extract.stories.pictures import follow_pictures
from inbound.extract.stories.sections import mark_sections
from inbound.mail.body.document import Document
from inbound.mail.model import Mail

# Each sees the anchors that have no role yet, and the stories found before it.
_STORY_FINDERS = (
    find_headlines,
    find_list_items,
    follow_buttons,
    find_briefs,
    follow_pictures,
    promote_in_short_mail,
)


@dataclass(frozen=True, slots=True)
class Explanation:
    href: str
    text: str
    kept: bool
    reason: str


def extract_links(mail: Mail, document: Document, confirmations: Sequence[Action] = ()) -> list[Link]:
    """One link for each page, in the order of the mail. The caller has ruled out account mail."""
    return list(_read(mail, document, confirmations)[1].values())


def explain(mail: Mail, document: Document) -> list[Explanation]:
    """What became of each anchor, and why."""
    if is_account_mail(mail, document):
        return [Explanation(each.href, each.text, False, "in account mail") for each in document.anchors]
    roles, links = _read(mail, document, confirmation_links(mail, document))
    explanations = []
    for anchor, role in roles.items():
        if isinstance(role, Story):
            reason = f"{role.kind}: {role.reason}" if anchor in links else Dropped.REPEAT.value
        else:
            reason = role.value
        text = anchor.element.text or anchor.text
        explanations.append(Explanation(anchor.element.href, text, anchor in links, reason))
    return explanations


def _read(
    mail: Mail, document: Document, confirmations: Sequence[Action]
) -> tuple[Roles, dict[AnchorFacts, Link]]:
    layout, anchors = Layout(document), gather_facts(document)
    roles = _find_roles(mail, layout, anchors, {action.href for action in confirmations})
    stories = [role for role in roles.values() if isinstance(role, Story)]
    targets = find_destinations(mail, anchors, stories)
    return roles, assemble(targets, find_places(mail, layout, stories))


def _find_roles(mail: Mail, layout: Layout, anchors: list[AnchorFacts], confirming: set[str]) -> Roles:
    def undecided() -> list[AnchorFacts]:
        return [anchor for anchor in anchors if anchor not in roles]

    roles = find_chrome(mail, layout, anchors, confirming)
    rest, found = undecided(), list[Story]()
    for find_stories in _STORY_FINDERS:
        if rest and (decided := find_stories(layout, rest, found)):
            roles |= decided
            rest, found = [anchor for anchor in rest if anchor not in decided], stories_in(roles)
    roles |= find_own_post(mail, layout, anchors, roles)

    cards = find_cards(layout, stories_in(roles))
    bylines = find_bylines(layout, cards)
    roles |= byline_links(undecided(), bylines)
    roles |= find_mentions(mail, layout, undecided(), cards)
    for story, card in cards.items():
        byline = bylines.get(story)
        story.summary = find_blurb(layout, story, card, byline and byline.line)
        if byline:
            story.title, story.byline = byline.title or story.title, byline.name
    stories = [role for role in roles.values() if isinstance(role, Story)]
    mark_sections(layout, cards, stories)
    roles |= find_repeats(stories)
    return {anchor: roles[anchor] for anchor in anchors} | roles  # in the order of the mail
