import pytest

from tests.support.stories import BLURB, TITLES, articles, links, page

LAYOUTS = {
    "paragraphs": ("{}", "<p>{}</p>"),
    "list": ("<ul>{}</ul>", "<li>{}</li>"),
    "headings": ("{}", "<h2>{}</h2>"),
    "cells": ("<table><tr>{}</tr></table>", "<td>{}</td>"),
    "breaks": ("<p>{}</p>", "{}<br>"),
}
UNSUBSCRIBE = '<p><a href="https://example.org/unsubscribe">Unsubscribe</a></p>'


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("footer", ["", UNSUBSCRIBE], ids=["bare", "footer"])
@pytest.mark.parametrize("opening", [[], [TITLES[0]]], ids=["short", "mixed"])
def test_a_few_short_links_are_stories_and_no_menu(layout, footer, opening):
    outer, inner = LAYOUTS[layout]
    for count in range(1, 6):
        titles = [*opening, *(f"Post {letter}" for letter in "ABCDE"[:count])]
        items = "".join(inner.format(f'<a href="{page(n)}">{title}</a>') for n, title in enumerate(titles))
        assert articles(outer.format(items) + footer) == titles


@pytest.mark.parametrize("subject", ["On queues", "Fwd: On queues"])
def test_a_lone_address_is_titled_by_the_subject(subject):
    assert articles(f'<a href="{page(1)}">{page(1)}</a>', subject=subject) == ["On queues"]
    assert articles(text=page(1), subject=subject) == ["On queues"]


def test_a_list_item_may_end_in_a_full_stop():
    text = "".join(f"* {title} <{page(n)}>.\n\n" for n, title in enumerate(TITLES))
    assert articles(text=text) == list(TITLES)


def test_control_characters_are_no_part_of_a_link():
    (link,) = links(f'<h2><a href="{page(1)}">Red\x1b[31m alert</a></h2><p>\x07{BLURB}\x9b</p>')
    assert (link.title, link.summary) == ("Red [31m alert", BLURB)
