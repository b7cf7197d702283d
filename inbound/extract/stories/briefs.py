"""Round-ups that are no lists: a paragraph made of headlines, or headings with a text and a link each."""

from collections import Counter
from itertools import pairwise

from inbound.extract.anchors.facts import AnchorFacts, by_line
from inbound.extract.anchors.layout import SHORTEST_SERIES, Layout
from inbound.extract.roles import Roles, Story, article
from inbound.extract.stories.titles import LONGEST_TITLE, SENTENCE_END, can_title

_FEWEST_SENTENCES = 5
_USUAL_SHARE, _ONE_SENTENCE_SHARE = 0.6, 0.7
_LONGEST_BRIEF = 1_200  # characters
_MOST_LINKS = 2


def find_briefs(layout: Layout, anchors: list[AnchorFacts], earlier: list[Story]) -> Roles:
    links = by_line(anchors)
    found = [story for index in links if layout.headings[index - 1] for story in _run_on_list(links[index])]
    taken = {line for story in earlier + found for line in (story.line, story.anchor.line)}
    briefs = _under_headings(layout, links, taken)
    found += [] if layout.is_essay(len(earlier + briefs)) else briefs
    return {story.anchor: story for story in found}


def _run_on_list(links: list[AnchorFacts]) -> list[Story]:
    """A paragraph in which nearly every sentence is a headline with one link."""
    if len(links) < _FEWEST_SENTENCES:
        return []
    if sum(len(SENTENCE_END.findall(link.after)) == 1 for link in links) < len(links) * _ONE_SENTENCE_SHARE:
        return []
    stories = []
    for link in links:
        opening, closing = SENTENCE_END.split(link.before)[-1], SENTENCE_END.split(link.after)[0]
        title = f"{opening} {link.text}{' ' * closing[:1].isalnum()}{closing}".strip()
        stories.append(Story(link, "article", "a sentence in a list of links", title, link.line, "citation"))
    return stories if sum(len(story.title or "") for story in stories) <= LONGEST_TITLE * len(stories) else []


def _under_headings(layout: Layout, links: dict[int, list[AnchorFacts]], taken: set[int]) -> list[Story]:
    """Where most headings of one size have a short text with a link, each is that link's title."""
    stories = []
    for heading, end in pairwise([*layout.heading_lines, len(layout.lines)]):
        body = range(heading + 1, min(end, heading + 4) if end == len(layout.lines) else end)
        inside = [link for index in body for link in links.get(index, ())]
        if not 0 < len(inside) <= _MOST_LINKS or not taken.isdisjoint((heading, *body)):
            continue
        if can_title(layout, heading) and sum(len(layout.lines[i].text) for i in body) <= _LONGEST_BRIEF:
            link = max(inside, key=lambda link: link.is_source)
            stories.append(article(link, "the link under a heading", layout.lines[heading].text, heading))
    headings = Counter(layout.headings[index] for index in layout.heading_lines if index not in taken)
    briefs = Counter(layout.headings[story.line] for story in stories)
    usual = {size for size in briefs if briefs[size] >= max(SHORTEST_SERIES, headings[size] * _USUAL_SHARE)}
    return [story for story in stories if layout.headings[story.line] in usual]
