"""What is left once the stories are found: links cited in passing."""

from inbound.extract.layout import Layout
from inbound.extract.spots import Shape, Spot
from inbound.extract.story import Story, story_at

_SHORT_MAIL = 1_000
_HEADING_DISTANCE = 4
_LONGEST_SIGN_OFF = 1_000
_LONGEST_CREDIT = 80


def promote_in_short_mail(layout: Layout, spots: list[Spot]) -> list[Story]:
    """A short mail with no story is about its links, if it has one page to show or little else to say."""
    pages = {spot.target.url_hash for spot in spots if spot.target}
    about = len(pages) == 1 or sum(len(spot.text) for spot in spots) * 3 >= layout.length
    if layout.length >= _SHORT_MAIL or not about:
        return []
    return [story_at(spot, "article", "what a short mail is about", _title(layout, spot)) for spot in spots]


def find_mentions(layout: Layout, spots: list[Spot], stories: list[Story]) -> list[Story]:
    titles = {
        story.spot.words.text for story in stories if story.spot.words.count > 3 and not story.spot.pointer
    }
    buttons = {
        index: story.spot.words.text for story in stories if story.spot.pointer for index in story.card
    }
    sign_off = _sign_off(layout, stories)
    mentions = []
    for spot in spots:
        opaque = spot.target is not None and spot.target.opaque
        if opaque and spot.words.text in titles:
            spot.dropped = "repeats a headline"
        elif opaque and spot.words.count > 1 and spot.words.text in buttons.get(spot.line, ""):
            spot.dropped = "named again by its story's button"
        elif (
            spot.shape is Shape.ALONE
            and not spot.bare
            and spot.words.count <= 4
            and (opaque or not spot.pointer)
        ):
            spot.dropped = "a button with no story"
        elif spot.line in sign_off and spot.words.count <= 4 and spot.text[0].isupper():
            spot.dropped = "a name in the sign-off"
        else:
            mentions.append(
                story_at(spot, "mention", "cited in passing", None if spot.pointer else spot.text)
            )
    return mentions


def _sign_off(layout: Layout, stories: list[Story]) -> set[int]:
    """The short lines at the end of a long mail, after its last story."""
    lines, room = set(), min(_LONGEST_SIGN_OFF, layout.length // 5)
    for index in range(len(layout.lines) - 1, max((story.spot.line for story in stories), default=0), -1):
        length = len(layout.lines[index].text)
        if (room := room - length) < 0:
            break
        if length < _LONGEST_CREDIT:
            lines.add(index)
    return lines


def _title(layout: Layout, spot: Spot) -> str | None:
    if not spot.pointer:
        return spot.text
    for index in range(spot.line, max(spot.line - _HEADING_DISTANCE, -1), -1):
        if layout.headings[index] and layout.lines[index].text != spot.text:
            return layout.lines[index].text
    return None
