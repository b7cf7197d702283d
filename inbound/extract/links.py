"""Finds the links in a mail: facts about each anchor, then a role and a reason, then assembly."""

from collections.abc import Sequence
from operator import attrgetter

from inbound.extract.account import Action
from inbound.extract.anchors.facts import gather_facts
from inbound.extract.anchors.layout import Layout
from inbound.extract.assemble import Links, assemble, find_repeats
from inbound.extract.bylines.choose import byline_links, find_bylines
from inbound.extract.chrome.rules import find_chrome
from inbound.extract.destinations import find_destinations
from inbound.extract.model import Link
from inbound.extract.roles import Roles, Story
from inbound.extract.signatures import mark_places
from inbound.extract.stories.briefs import find_briefs
from inbound.extract.stories.buttons import follow_buttons
from inbound.extract.stories.cards import find_blurb, find_cards
from inbound.extract.stories.headlines import find_headlines
from inbound.extract.stories.lists import find_list_items
from inbound.extract.stories.mentions import find_mentions
from inbound.extract.stories.own_post import find_own_post, promote_in_short_mail
from inbound.extract.stories.sections import mark_sections
from inbound.mail.body.document import Document
from inbound.mail.model import Mail

# Each sees the anchors that have no role yet, and the stories found before it.
_STORY_FINDERS = (find_headlines, find_list_items, follow_buttons, find_briefs, promote_in_short_mail)


def extract_links(mail: Mail, document: Document, confirmations: Sequence[Action] = ()) -> list[Link]:
    """One link for each page, in the order of the mail. The caller has ruled out account mail."""
    return list(find_roles(mail, document, confirmations)[1].values())


def find_roles(mail: Mail, document: Document, actions: Sequence[Action]) -> tuple[Roles, Links]:
    """What each anchor turned out to be, and the links that the stories among them gave."""
    layout = Layout(document)
    anchors = gather_facts(layout, document.anchors)
    roles = find_chrome(mail, layout, anchors, {action.href for action in actions})
    rest, found = [anchor for anchor in anchors if anchor not in roles], list[Story]()
    for find_stories in _STORY_FINDERS:
        if rest and (decided := find_stories(layout, rest, found)):
            roles |= decided
            rest = [anchor for anchor in rest if anchor not in decided]
            found += [role for role in decided.values() if type(role) is Story and role.form != "citation"]
            found.sort(key=attrgetter("line"))
    if post := find_own_post(mail, layout, roles, found):
        roles[post.anchor] = post
        found = sorted([post, *[s for s in found if s.anchor is not post.anchor]], key=attrgetter("line"))
        anchors = list(dict.fromkeys([*anchors, post.anchor]))

    owners, bylines = find_cards(layout, found), find_bylines(layout, found)
    roles |= find_mentions(mail.publication or "", layout, rest, owners) | byline_links(rest, bylines)
    for story in found:
        byline = bylines.get(story)
        story.summary = find_blurb(layout, story, byline and byline.line)
        if byline:
            story.title, story.byline = byline.title or story.title, byline.name
    stories = [role for anchor in anchors if isinstance(role := roles[anchor], Story)]
    dropped = mark_sections(layout, owners, stories) | find_repeats(stories)
    stories = [story for story in stories if story.anchor not in dropped]
    mark_places(mail, layout, stories)
    return roles | dropped, assemble(find_destinations(mail, document, stories))
