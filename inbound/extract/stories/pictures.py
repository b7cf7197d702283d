"""Stories that only a picture links to."""

from inbound.extract.anchors.facts import AnchorFacts
from inbound.extract.anchors.layout import SHORTEST_BLURB, Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.chrome.addresses import chrome_by_address
from inbound.extract.roles import Dropped, Roles, Story, article
from inbound.extract.stories.titles import can_title

_NOT_TITLES = frozenset({"logo", "banner", "header", "image", "photo", "icon", "jpg", "png", "screenshot"})
_HEADING_OFFSETS = (0, -1, 1, -2)  # lines from the one that follows the picture
_TEXT_PER_CARD = 600  # characters


def follow_pictures(layout: Layout, anchors: list[AnchorFacts], earlier: list[Story]) -> Roles:
    """The title is the heading beside the picture, on the side where the series has it, or its alt text."""
    pictures = [anchor for anchor in anchors if anchor.shape == "picture"]
    roles: Roles = dict.fromkeys(pictures, Dropped.PICTURE)
    linked = {story.line for story in earlier} | {story.anchor.line for story in earlier}
    apart = [each for each in pictures if linked.isdisjoint(range(each.line - 2, each.line + 3))]
    if not (free := [picture for picture in apart if not chrome_by_address(picture.target)]):
        return roles
    headings = max((_headings(layout, free, offset) for offset in _HEADING_OFFSETS), key=len)
    found = []
    for picture in free:
        if (index := headings.get(picture)) is not None:
            found.append(article(picture, "a picture by a heading", layout.lines[index].text, index))
        elif not earlier and picture.words.count > 2 and _NOT_TITLES.isdisjoint(picture.words.words):
            found.append(article(picture, "a picture that names its story", picture.text))
    # Amid much text, a linked picture is an illustration, unless its address is an article's.
    if layout.length > _TEXT_PER_CARD * (len(found) + len(earlier) / 2):
        found = [story for story in found if story.anchor in headings and has_slug(story.anchor.target)]
    is_banner = len(found) == 1 and earlier
    return roles if is_banner else roles | {story.anchor: story for story in found}


def _headings(layout: Layout, pictures: list[AnchorFacts], offset: int) -> dict[AnchorFacts, int]:
    found = {}
    for picture in pictures:
        index = picture.line + offset
        if 0 <= index < len(layout.lines) and can_title(layout, index):
            blurb = any(len(line.text) >= SHORTEST_BLURB for line in layout.lines[index + 1 : index + 3])
            if blurb or picture.look.heading:
                found[index] = picture
    return {picture: index for index, picture in found.items()} if len(found) > 1 or not offset else {}
