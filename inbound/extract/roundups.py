"""Lists whose items are prose with a link somewhere inside."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile

from inbound.extract.cards import SENTENCE_END, first_sentence
from inbound.extract.credits import beside_link
from inbound.extract.layout import Layout
from inbound.extract.spots import Spot
from inbound.extract.story import Story, story_at
from inbound.mail.body.document import Line

_FEWEST_ITEMS = 3
_FEWEST_SENTENCES = 5
_LONGEST_ITEM = 300
_LONGEST_LED_ITEM = 450
_LONGEST_BRIEF = 800
_LONGEST_TITLE = 140

_Links = dict[int, list[Spot]]  # by line


def find_roundups(layout: Layout, spots: list[Spot], stories: list[Story]) -> list[Story]:
    if len(spots) < _FEWEST_ITEMS:
        return []
    links: _Links = {}
    for spot in spots:
        links.setdefault(spot.line, []).append(spot)
    taken = {story.line for story in stories} | {story.spot.line for story in stories}
    found = [story for on_line in links.values() for story in _run_on_list(on_line)]
    for items in _lists(layout, taken):
        linked = [links[index][0] for index in items if 0 < len(links.get(index, ())) <= 2]
        if len(linked) >= max(_FEWEST_ITEMS, len(items) * 0.6):
            found += [_item(layout.lines[spot.line], spot) for spot in linked]
    return found + _briefs(layout, links, taken | {story.line for story in found})


def _lists(layout: Layout, taken: set[int]) -> Iterator[range]:
    """Runs of short, like lines straight under an unlinked heading. Inside a story they only support it."""
    lines, end = layout.lines, 0
    for heading in layout.heading_lines:
        names_section = layout.is_large(lines[heading].runs[-1].look) or len(lines[heading].text) <= 30
        if heading in taken or heading < end or not names_section:
            continue
        start = heading + 1
        if start < len(lines) and start not in taken and len(lines[start].text) <= _LONGEST_TITLE:
            start += not _is_item(lines[start])  # a line of introduction
        end = start
        while end < len(lines) and end not in taken and _is_item(lines[end]):
            end += 1
        if end - start >= _FEWEST_ITEMS:
            yield range(start, end)
        else:
            end = heading


def _is_item(line: Line) -> bool:
    first = line.runs[0]
    if first.look.heading or len(line.runs) == 1:
        return first.look.listed
    if first.look.bold:
        return len(line.text) <= _LONGEST_LED_ITEM
    return len(line.text) <= _LONGEST_ITEM and bool(
        first.look.listed or first.anchor or not line.text[0].isalpha()
    )


def _item(line: Line, spot: Spot) -> Story:
    lead = " ".join("".join(run.text for run in takewhile(lambda run: run.look.bold, line.runs)).split())
    named = spot.text[0].isupper() and (spot.words.count > 1 or not spot.before)
    if lead.count(" ") > 1:
        title = lead
    elif not spot.pointer and (named or spot.words.count > 4):
        title = spot.text
    else:
        title = first_sentence(line.text.removeprefix(lead) if lead.endswith(":") else line.text)
    story = story_at(spot, "article", "an item in a list of links", title)
    if title == spot.text and (byline := beside_link(spot)) and byline.evidence:
        story.byline = byline.name
    story.summary = line.text if len(line.text) > len(title) + 20 else None
    return story


def _run_on_list(spots: list[Spot]) -> list[Story]:
    """A paragraph in which nearly every sentence is a headline with one link."""
    if len(spots) < _FEWEST_SENTENCES:
        return []
    if sum(len(SENTENCE_END.findall(spot.after)) == 1 for spot in spots) < len(spots) * 0.7:
        return []
    stories = []
    for spot in spots:
        opening, closing = SENTENCE_END.split(spot.before)[-1], SENTENCE_END.split(spot.after)[0]
        title = f"{opening} {spot.text}{' ' * closing[:1].isalnum()}{closing}".strip()
        stories.append(story_at(spot, "article", "a sentence in a list of links", title))
    return (
        stories if sum(len(story.title or "") for story in stories) <= _LONGEST_TITLE * len(stories) else []
    )


def _briefs(layout: Layout, links: _Links, taken: set[int]) -> list[Story]:
    """A mail made of headings, each over a short text with one link."""
    stories = []
    for heading, end in pairwise([*layout.heading_lines, len(layout.lines)]):
        body = range(heading + 1, min(end, heading + 4))
        inside = [spot for index in body for spot in links.get(index, ())]
        short = (end == body.stop or end == len(layout.lines)) and len(inside) == 1
        if short and taken.isdisjoint((heading, *body)) and heading not in links:
            text = layout.lines[inside[0].line].text
            if len(text) <= _LONGEST_BRIEF:
                title = layout.lines[heading].text
                stories.append(story_at(inside[0], "article", "the one link under a heading", title, heading))
                stories[-1].summary = layout.lines[heading + 1].text
    stories = [story for story in stories if story.title not in layout.rubrics]
    headings = Counter(layout.headings[index] for index in layout.heading_lines if index not in taken)
    briefs = Counter(layout.headings[story.line] for story in stories)
    usual = {
        weight for weight, count in briefs.items() if count >= max(_FEWEST_ITEMS, headings[weight] * 0.6)
    }
    return [story for story in stories if layout.headings[story.line] in usual]
