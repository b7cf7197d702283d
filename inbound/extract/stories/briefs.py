"""Round-ups that are no lists: a paragraph of headlines, or headings with a link or a picture each."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from inbound.extract.anchors.facts import AnchorFacts, ByLine, by_line
from inbound.extract.anchors.layout import SHORT_MAIL, SHORTEST_BLURB, SHORTEST_SERIES, Layout
from inbound.extract.anchors.targets import has_slug
from inbound.extract.chrome.addresses import chrome_by_address
from inbound.extract.roles import Roles, Story, article
from inbound.extract.stories.titles import LONGEST_TITLE, SENTENCE_END, can_title

_FEWEST_SENTENCES, _MOST_LINKS = 5, 3
_USUAL_SHARE, _ONE_SENTENCE_SHARE = 0.6, 0.7
_LONGEST_BRIEF = 1_200  # characters
Pictures = dict[int, AnchorFacts]  # by the line that follows each


def find_briefs(layout: Layout, anchors: list[AnchorFacts], earlier: list[Story]) -> Roles:
    links = by_line(anchors)
    found = [story for index in links if layout.headings[index - 1] for story in _run_on_list(links[index])]
    taken = {line for story in earlier + found for line in (story.line, story.anchor.line)}
    pictures = {a.line: a for a in anchors if a.shape == "picture" and a.line not in taken}
    briefs = list(_by_headings(layout, links, pictures, taken))
    found += [story for story in briefs if story.anchor.shape == "picture" and has_slug(story.anchor.target)]
    if briefs and not layout.is_essay(len(earlier + briefs)):  # most headings of their size must be titles
        sizes = [layout.headings[index] for index in layout.heading_lines if index not in taken]
        headings, titles = Counter(sizes), Counter([layout.headings[story.line] for story in briefs])
        fewest = SHORTEST_SERIES if earlier or layout.length >= SHORT_MAIL else 1
        usual = {size for size in titles if titles[size] >= max(fewest, headings[size] * _USUAL_SHARE)}
        found += [story for story in briefs if layout.headings[story.line] in usual]
    return {story.anchor: story for story in found}


def _run_on_list(links: list[AnchorFacts]) -> list[Story]:
    """A paragraph in which nearly every sentence is a headline with one link."""
    ends = (len(SENTENCE_END.findall(link.after)) for link in links)
    if len(links) < _FEWEST_SENTENCES or sum(count == 1 for count in ends) < len(links) * _ONE_SENTENCE_SHARE:
        return []
    stories = []
    for link in links:
        opening, closing = SENTENCE_END.split(link.before)[-1], SENTENCE_END.split(link.after)[0]
        title = f"{opening} {link.text}{' ' * closing[:1].isalnum()}{closing}".strip()
        stories.append(Story(link, "article", "a sentence in a list of links", title, link.line, "citation"))
    return stories if sum(len(story.title or "") for story in stories) <= LONGEST_TITLE * len(stories) else []


def _by_headings(layout: Layout, links: ByLine, pictures: Pictures, taken: set[int]) -> Iterator[Story]:
    """For each unlinked heading, the link in a short text under it, or the picture beside it."""
    for heading, end in pairwise([*layout.heading_lines, len(layout.lines)]):
        body = range(heading + 1, end)
        if heading in taken or not taken.isdisjoint(body):
            continue
        inside = [link for index in body for link in links.get(index, ())]
        link = max(inside, key=lambda link: link.is_source) if 0 < len(inside) <= _MOST_LINKS else None
        length = sum([len(layout.lines[index].text) for index in body])
        picture = pictures.get(heading) or pictures.get(heading + 1) or pictures.get(heading - 1)
        brief, described = length <= _LONGEST_BRIEF, length >= SHORTEST_BLURB or len(layout.lines) == 1
        if picture and described and (has_slug(picture.target) or not inside):
            link, brief = picture, not chrome_by_address(picture.target)
        if link and brief and can_title(layout, heading):
            yield article(link, "the link by a heading", layout.lines[heading].text, heading)
