"""The mail's own post, where its headline is not a link."""

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import Layout
from inbound.extract.roles import Dropped, Roles, article, stories_in
from inbound.mail.body.document import Anchor
from inbound.mail.forwards.words import PREFIX
from inbound.mail.model import Mail
from inbound.text.phrases import Words
from inbound.urls.resolve import resolve


def find_own_post(mail: Mail, layout: Layout, anchors: list[AnchorFacts], roles: Roles) -> Roles:
    """Gives the subject as a title to the link that stands for the whole mail."""
    subject = mail.subject or ""
    subject = subject[prefix.end() :] if (prefix := PREFIX.match(subject)) else subject
    stories = stories_in(roles)
    if len(stories) == 1 and stories[0].anchor.bare and not stories[0].title:
        return {stories[0].anchor: article(stories[0].anchor, "the one address in the mail", subject)}
    if not mail.post_url or (stories and not layout.is_essay(len(stories))):
        return {}
    line = next((index for index in layout.heading_lines if layout.lines[index].text == subject), None)
    if line is None or any(story.title == subject for story in stories):
        return {}
    look = layout.lines[line].runs[0].look
    from_header = AnchorFacts(
        Anchor(mail.post_url, look, line, line), resolve, line, look, subject, Words(subject), "alone"
    )
    anchor = next((anchor for anchor in anchors if roles.get(anchor) is Dropped.WEB_VERSION), from_header)
    return {anchor: article(anchor, "the post that this mail holds", subject, line)}
