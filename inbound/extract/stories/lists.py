"""Lists whose items are prose with a link somewhere inside. A list is judged whole, and its items follow."""

import re
from itertools import groupby, takewhile
from typing import Literal

from inbound.extract.anchors.facts import LONGEST_LABEL, SHORTEST_TITLE, AnchorFacts, ByLine, by_line
from inbound.extract.anchors.layout import SHORTEST_SERIES, Layout
from inbound.extract.roles import Roles, Story
from inbound.extract.stories.titles import first_sentence
from inbound.extract.stories.words import LINK_LISTS
from inbound.mail.body.document import Line, single_spaced

_LONG_LIST = 5
_LINKED_SHARE = 0.6
_MOST_LINKS_PER_ITEM = 2.2  # on average: with more, the links are citations
_LONGEST_SECTION_NAME = 6  # words
_NUMBER = re.compile(r"\W{0,3}\d{1,2}(?:[.)/:] |[、．\ufe0f])")
_OPENING_SIGNS = "“\"‘'([«„$#@"

# What shows a line to be an item of a list: a bullet, a number, a bold or linked opening, or only its links.
Marker = Literal["bullet", "number", "lead", "link"]


def find_list_items(layout: Layout, anchors: list[AnchorFacts], earlier: list[Story]) -> Roles:
    # A pointer that ends its line needs enough words before it to make a title.
    links = by_line([a for a in anchors if a.after or not a.pointer or len(a.before) >= SHORTEST_TITLE])
    headlines = {story.line for story in earlier}
    roles: Roles = {}
    for marker, items in _find_lists(layout) if links else ():
        if not links.keys().isdisjoint(items) and _is_reading(layout, marker, items, links, headlines):
            for index in (links.keys() & items) - headlines:
                # Of several links, an item is about its source, a title, or the first.
                link = max(links[index], key=lambda a: (a.is_source, _is_title(a)))
                title = _title(layout.lines[index], link)
                roles[link] = Story(link, "article", "an item in a list of links", title, index, "item")
    return roles


def _find_lists(layout: Layout) -> list[tuple[Marker, list[int]]]:
    """Runs of lines with one marker. Numbered lines are one list, whatever stands between them."""
    markers = list(map(_marker, layout.lines))
    lists: list[tuple[Marker, list[int]]] = [("number", [])]
    for marker, run in groupby(range(len(markers)), markers.__getitem__):
        if not marker:
            continue
        items, (last_marker, last) = list(run), lists[-1]
        # A newspaper's round-up sets a subheading over every item or two.
        goes_on = marker == last_marker != "link" and last and len(items) < SHORTEST_SERIES
        if marker == "number":
            lists[0][1].extend(items)
        elif goes_on and last[-1] == items[0] - 2 and layout.headings[items[0] - 1]:
            last.extend(items)
        else:
            lists.append((marker, items))
    return lists


def _marker(line: Line) -> Marker | None:
    runs, opening = line.runs, line.text[0]
    if not opening.isalpha() and _NUMBER.match(line.text):
        return "number"
    if runs[0].look.listed or not (opening.isalnum() or opening in _OPENING_SIGNS):
        return "bullet"
    if len(runs) == 1:
        return None
    titled = runs[0].anchor and not runs[-1].anchor and runs[0].text.count(" ") >= LONGEST_LABEL
    if titled or (runs[0].look.bold and not runs[-1].look.bold):
        return "lead"
    return "link" if any(run.anchor for run in runs) else None


def _is_reading(layout: Layout, marker: Marker, items: list[int], links: ByLine, headlines: set[int]) -> bool:
    """Whether the items are there for their links, and do not merely support the text around them."""
    linked = [links[index] for index in items if index in links]
    count = sum(index in links or index in headlines for index in items)
    sourced = sum(on_line[-1].is_source for on_line in linked)
    if sourced >= max(2, count * _LINKED_SHARE):
        return True
    heading = _heading_over(layout, items[0])
    if heading is not None and _names_link_list(layout, heading):
        return count >= SHORTEST_SERIES or marker == "bullet"
    in_essay = heading is None and layout.is_essay(count + len(headlines))
    if marker == "link" or in_essay or count < max(SHORTEST_SERIES, len(items) * _LINKED_SHARE):
        return False
    if marker == "lead":  # "Why it matters:" opens a part of a story, and a bold sentence a story of its own
        parts = any(":" in layout.lines[i].text[: len(layout.lines[i].runs[0].text) + 1] for i in items)
        return heading == items[0] - 1 or not parts
    cited = sum(map(len, linked)) > count * _MOST_LINKS_PER_ITEM
    return not cited and (heading == items[0] - 1 or marker == "number" or count >= _LONG_LIST)


def _heading_over(layout: Layout, first: int) -> int | None:
    """The unlinked heading of a list, which may have one line of introduction."""
    for index in range(first - 1, max(first - 3, -1), -1):
        text = layout.lines[index].text
        if layout.headings[index] or (text[-1] != "." and _names_link_list(layout, index)):
            return None if layout.lines[index].runs[0].anchor else index
    return None


def _names_link_list(layout: Layout, index: int) -> bool:
    words = layout.words(index)
    return words.count <= _LONGEST_SECTION_NAME and LINK_LISTS.occurs_in(words)


def _is_title(anchor: AnchorFacts) -> bool:
    return anchor.text[0].isupper() and anchor.words.count > 2


def _title(line: Line, anchor: AnchorFacts) -> str:
    """Its bold lead, the words of its link if they name the page, or its first sentence."""
    runs = line.runs if any(map(str.isalpha, line.runs[0].text)) else line.runs[1:]
    lead = single_spaced("".join(run.text for run in takewhile(lambda run: run.look.bold, runs)))
    text = line.text
    if anchor.is_source:
        text = text[: text.rfind(anchor.text)].rstrip(" ([（-–—|·:：→") or text
    rest = text.partition(lead)[2].lstrip() if lead else ""
    labelled = lead.endswith(":") and rest
    if lead.count(" ") > (3 if rest[:1].islower() else 1):
        return lead
    named = _is_title(anchor) or not (anchor.after[:1].islower() or (anchor.is_label and anchor.before))
    if named and not (anchor.is_source or anchor.pointer):
        return anchor.text
    return first_sentence(rest if labelled else text)
