"""Stories that only a picture links to."""

from inbound.extract.layout import Layout
from inbound.extract.spots import Spot, is_pointer
from inbound.extract.story import Story, story_at
from inbound.extract.titles import SHORTEST_BLURB

_NOT_TITLES = frozenset(
    {"logo", "banner", "header", "image", "photo", "icon", "jpg", "png", "gif", "screenshot"}
)
_TEXT_PER_CARD = 600


def follow_pictures(layout: Layout, spots: list[Spot], stories: list[Story]) -> list[Story]:
    """The title is the heading below the picture, or its alt text."""
    known = {story.target.url_hash for story in stories}
    linked = {story.line for story in stories} | {story.spot.line for story in stories}
    found = []
    for spot in spots:
        if spot.shape != "picture" or spot.target is None:
            continue
        spot.dropped = "a picture with no story of its own"
        # Beside a linked headline, only a readable address can show that the picture leads elsewhere.
        crowded = not linked.isdisjoint(range(spot.line - 2, spot.line + 3))
        if spot.target.url_hash in known or (crowded and spot.target.opaque):
            continue
        below = layout.lines[spot.line : spot.line + 2]
        if spot.look.heading and not crowded and any(layout.headings[spot.line : spot.line + 1]):
            found.append(story_at(spot, "article", "a picture in an unlinked headline", below[0].text))
        elif (
            not crowded
            and len(below) == 2
            and layout.headings[spot.line]
            and len(below[1].text) >= SHORTEST_BLURB
        ):
            found.append(story_at(spot, "article", "a picture above an unlinked headline", below[0].text))
        elif spot.words.count > 2 and _NOT_TITLES.isdisjoint(spot.words.words) and not is_pointer(spot.words):
            found.append(story_at(spot, "article", "a picture that names its story", spot.text))
    # Amid much text, or alone among stories, a linked picture is an illustration or a banner.
    if layout.length > _TEXT_PER_CARD * (len(found) + len(stories) / 2) or (len(found) == 1 and stories):
        return []
    for story in found:
        story.spot.dropped = None
    return found
