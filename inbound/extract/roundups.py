"""Lists whose items are sentences with a link somewhere inside."""

import re
from collections.abc import Iterator
from itertools import takewhile

from inbound.extract.layout import Layout
from inbound.extract.spots import Shape, Spot
from inbound.extract.story import Story, story_at
from inbound.mail.document import Line

_FEWEST_ITEMS = 3
_LONGEST_ITEM = 300
_LONGEST_LED_ITEM = 450
_FEWEST_SENTENCES = 5
_SENTENCE_END = re.compile(r"(?<![A-Z.])(?<!Inc|Ltd)[.!?][”’\"']?(?: |$)|[。！？]")
_LONGEST_TITLE = 140


def find_roundups(layout: Layout, spots: list[Spot], stories: list[Story]) -> list[Story]:
    by_line: dict[int, list[Spot]] = {}
    for spot in spots:
        if spot.shape is not Shape.PICTURE:
            by_line.setdefault(spot.line, []).append(spot)
    found = [story for on_line in by_line.values() for story in _run_on_list(on_line)]
    titles = {story.line for story in stories}
    for items in _lists(layout, titles) if len(by_line) >= _FEWEST_ITEMS else ():
        linked = [by_line[index] for index in items if 0 < len(by_line.get(index, ())) <= 2]
        if len(linked) >= max(_FEWEST_ITEMS, len(items) * 0.6):
            found += [_item(layout.lines[on_line[0].line], on_line[0]) for on_line in linked]
    return found


def _lists(layout: Layout, titles: set[int]) -> Iterator[range]:
    """Runs of short, like lines straight under an unlinked heading. Inside a story they only support it."""
    lines, end = layout.lines, 0
    for heading, weight in enumerate(layout.headings):
        if (
            not weight
            or heading in titles
            or heading < end
            or not layout.is_large(lines[heading].runs[-1].look)
            and len(lines[heading].text) > 30
        ):
            continue
        for start in (heading + 1, heading + 2):
            stop = start
            while stop < len(lines) and stop not in titles and _is_item(lines[stop]):
                stop += 1
            if stop - start >= _FEWEST_ITEMS:
                end = stop
                yield range(start, stop)
                break
            if start >= len(lines) or start in titles or len(lines[start].text) > _LONGEST_TITLE:
                break


def _is_item(line: Line) -> bool:
    first = line.runs[0]
    if first.look.heading or len(line.runs) == 1:
        return first.look.listed
    if first.look.bold:
        return len(line.text) <= _LONGEST_LED_ITEM
    return len(line.text) <= _LONGEST_ITEM and bool(
        first.look.listed or first.anchor or not first.text.lstrip()[0].isalpha()
    )


def _item(line: Line, spot: Spot) -> Story:
    lead = " ".join("".join(run.text for run in takewhile(lambda run: run.look.bold, line.runs)).split())
    if lead.count(" ") > 1:
        title = lead
    elif not spot.pointer and (
        spot.words.count > 4 or spot.text[0].isupper() and (spot.words.count > 1 or not spot.before)
    ):
        title = spot.text
    else:
        title = line.text.removeprefix(lead).strip() if lead.endswith(":") else line.text
        end = _SENTENCE_END.search(title, 20)
        title = title[: end.end()].strip() if end else title
    story = story_at(spot, "article", "an item in a list of links", title)
    story.summary = line.text if len(line.text) > len(title) + 20 else None
    return story


def _run_on_list(spots: list[Spot]) -> list[Story]:
    """A paragraph in which nearly every sentence is a headline with one link."""
    if len(spots) < _FEWEST_SENTENCES:
        return []
    ends = [len(_SENTENCE_END.findall(spot.after)) for spot in spots]
    if ends.count(1) < len(spots) * 0.7:
        return []
    stories = []
    for spot in spots:
        opening = _SENTENCE_END.split(spot.before)[-1]
        end = _SENTENCE_END.search(spot.after)
        closing = spot.after[: end.start()] if end else spot.after
        title = f"{opening} {spot.text}{' ' * closing[:1].isalnum()}{closing}".strip()
        stories.append(story_at(spot, "article", "a sentence in a list of links", title))
    return (
        stories if sum(len(story.title or "") for story in stories) <= _LONGEST_TITLE * len(stories) else []
    )
