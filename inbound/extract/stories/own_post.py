"""The link that a whole mail is about: the few in a short mail, or its own post."""

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import Layout
from inbound.extract.chrome.addresses import chrome_by_address
from inbound.extract.roles import Dropped, Roles, Story, article
from inbound.extract.stories.titles import can_title
from inbound.mail.body.document import Anchor
from inbound.mail.forwards.words import PREFIX
from inbound.mail.model import Mail

_LONGEST_SHORT_MAIL = 1_000  # characters


def promote_in_short_mail(layout: Layout, anchors: list[AnchorFacts], earlier: list[Story]) -> Roles:
    """A short mail with no story is about its links, if it has one page to show or little else to say."""
    if earlier or layout.length >= _LONGEST_SHORT_MAIL:
        return {}
    texts = [anchor for anchor in anchors if anchor.shape != "picture"]
    anchors = texts or [anchor for anchor in anchors if not chrome_by_address(anchor.target)]  # by alt text
    pages = {anchor.target.url_hash for anchor in anchors}
    if len(pages) > 1 and sum(len(anchor.text) for anchor in anchors) * 3 < layout.length:
        return {}
    reason = "what a short mail is about"
    return {anchor: article(anchor, reason, None if anchor.pointer else anchor.text) for anchor in anchors}


def find_own_post(mail: Mail, layout: Layout, roles: Roles, stories: list[Story]) -> Story | None:
    """Gives the subject as a title to the link that stands for the whole mail."""
    subject = mail.subject or ""
    subject = subject[prefix.end() :] if (prefix := PREFIX.match(subject)) else subject
    if len(stories) == 1 and stories[0].anchor.bare and not stories[0].title:
        return article(stories[0].anchor, "the one address in the mail", subject)
    titles = (index for index in layout.heading_lines if layout.lines[index].text == subject)
    line = next((index for index in titles if can_title(layout, index)), None)
    digest = stories and not layout.is_essay(len(stories))
    if line is None or digest or any(story.title == subject for story in stories):
        return None
    anchor = next((anchor for anchor in roles if roles[anchor] is Dropped.WEB_VERSION), None)
    if anchor is None and mail.post_url:
        element = Anchor(mail.post_url, layout.lines[line].runs[0].look, line, line)
        anchor = AnchorFacts(element, line, element.look, subject, layout.words(line), "alone")
    return article(anchor, "the post that this mail holds", subject, line) if anchor else None
