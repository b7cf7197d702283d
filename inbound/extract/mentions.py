"""What is left once the stories are found: links cited in passing, and chrome known only by its place."""

from inbound.extract.chrome_urls import has_slug
from inbound.extract.layout import Layout
from inbound.extract.spots import Spot
from inbound.extract.story import Story, story_at

_SHORT_MAIL = 1_000
_HEADING_DISTANCE = 4
_LONGEST_OPENING = 250
_LONGEST_CLOSING = 1_000
_LONGEST_NOTE = 120
_LONGEST_SMALL_PRINT = 350
_LABEL_CONTEXT = 40  # with more text than this around it, a link is in a sentence


def promote_in_short_mail(layout: Layout, spots: list[Spot]) -> list[Story]:
    """A short mail with no story is about its links, if it has one page to show or little else to say."""
    pages = {spot.target.url_hash for spot in spots if spot.target}
    about = len(pages) == 1 or sum(len(spot.text) for spot in spots) * 3 >= layout.length
    if layout.length >= _SHORT_MAIL or not about:
        return []
    return [story_at(spot, "article", "what a short mail is about", _title(layout, spot)) for spot in spots]


def find_mentions(layout: Layout, spots: list[Spot], stories: list[Story]) -> list[Story]:
    if not spots:
        return []
    titles = {
        story.spot.words.text for story in stories if story.spot.words.count > 3 and not story.spot.pointer
    }
    owners = {index: story.spot for story in stories for index in story.card}
    margins = _margins(layout, stories)
    mentions = []
    for spot in spots:
        assert spot.target is not None, "only spots that outlived the chrome rules are left"
        opaque, words, owner = spot.target.opaque, spot.words, owners.get(spot.line)
        is_label = words.count <= 4 and not spot.bare and not _is_in_sentence(spot)
        if opaque and words.text in titles:
            spot.dropped = "repeats a headline"
        elif opaque and owner and owner.pointer and words.count > 1 and words.text in owner.words.text:
            spot.dropped = "named again by its story's button"
        elif is_label and spot.shape == "alone" and (opaque or not spot.pointer):
            spot.dropped = "a button with no story"
        elif is_label and owner and not has_slug(spot.target):
            spot.dropped = "a label on a story's card"
        elif spot.line in margins and not _is_citation(spot, layout) and not has_slug(spot.target):
            spot.dropped = "in the masthead or the sign-off"
        else:
            title = None if spot.pointer else spot.text
            mentions.append(story_at(spot, "mention", "cited in passing", title))
    return mentions


def _is_in_sentence(spot: Spot) -> bool:
    if spot.shape == "inline" and spot.after.rstrip('*”"').endswith((".", "!", "?", "。")):
        return True
    if spot.before[-1:].isalpha() and spot.after[:1].islower():
        return True
    return len(spot.before) + len(spot.after) >= _LABEL_CONTEXT


def _is_citation(spot: Spot, layout: Layout) -> bool:
    """Words of the running text or a title, and not a name, a "here" or small print."""
    if spot.look.size <= layout.body_size - 2 or spot.pointer:
        return False
    return spot.words.count > 4 or (spot.text[0].islower() and _is_in_sentence(spot))


def _margins(layout: Layout, stories: list[Story]) -> set[int]:
    """The short lines that open a mail, and the short lines and small print after its last story."""
    lines, margins = layout.lines, set()
    room = min(_LONGEST_OPENING, layout.length // 10)
    for index in range(min((story.line for story in stories), default=len(lines))):
        if (room := room - len(lines[index].text)) < 0 or len(lines[index].text) > _LONGEST_NOTE:
            break
        margins.add(index)
    room = min(_LONGEST_CLOSING, layout.length // 4)
    for index in range(len(lines) - 1, max((story.spot.line for story in stories), default=0), -1):
        text = lines[index].text
        if (room := room - len(text)) < 0:
            break
        small = lines[index].runs[0].look.size <= layout.body_size - 2
        if len(text) < (_LONGEST_SMALL_PRINT if small else _LONGEST_NOTE):
            margins.add(index)
    return margins


def _title(layout: Layout, spot: Spot) -> str | None:
    if not spot.pointer:
        return spot.text
    for index in range(spot.line, max(spot.line - _HEADING_DISTANCE, -1), -1):
        if layout.headings[index] and layout.lines[index].text != spot.text:
            return layout.lines[index].text
    return None
