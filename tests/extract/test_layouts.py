"""Each layout holds the same four stories, and has to give those and nothing else."""

import pytest

from tests.support.stories import BLURB, PROSE, TITLES, cards, kinds, links, tracker

FOOTER = f"""<p>Example Press, 1 Quay Street. <a href="{tracker(1)}">Unsubscribe</a></p>
<p><a href="{tracker(2)}">Our other titles</a></p>"""
BUTTON = '<table><tr><td bgcolor="#224488"><a href="{c}" style="color:#fff">%s</a></td></tr></table>'
PICTURE = '<a href="{a}"><img src="x.png" width="560" alt="%s"></a>'

WITH_BLURBS = {
    "linked heading": '<h2><a href="{url}">{title}</a></h2><p>{blurb}</p>',
    "heading inside the link": '<a href="{url}"><h3>{title}</h3></a><p>{blurb}</p>',
    "picture, headline and button": PICTURE % ""
    + '<h2><a href="{b}">{title}</a></h2><p>{blurb}</p>'
    + BUTTON % "Step in {n}",
    "read more after the blurb": '<h2><a href="{a}">{title}</a></h2><p>{blurb}</p>'
    '<a href="{b}">Read more »</a>',
    "linked blurb": '<div><a href="{a}" style="font-size:22px">{title}</a><p><a href="{b}">{blurb}</a>'
    "</p></div>",
    "linked kicker": '<div><p><a href="{a}">Topic {n}</a></p><h2><a href="{b}">{title}</a></h2>'
    "<p>{blurb}</p></div>",
    "one link around the card": '<a href="{a}"><div style="font-size:12px">NATURE</div>'
    "<div><b>{title}</b></div><div>{blurb}</div></a>",
    "headline, dash, blurb": '<p><a href="{a}"><b>{title}</b></a> — {blurb}</p>',
    "headline, break, blurb": '<a href="{a}">{title}</a><br>{blurb}<br><br>',
    "reading time": '<p><a href="{a}"><b>{title} (5 minute read)</b></a><br><br>{blurb}</p>',
    "numbered": '<p>{n}. <a href="{a}">{title}</a>: {blurb}</p>',
    "source under the blurb": '<h3><a href="{a}">{title}</a></h3><p>{blurb}</p>'
    '<p><a href="{b}">site{n}.example</a></p>',
    "unlinked headline and button": "<h2>{title}</h2><p>{blurb}</p>" + BUTTON % "Read the story",
    "button in unknown words": "<h2>{title}</h2><p>{blurb}</p>" + BUTTON % "Soma zaidi",
    "button in its own words": "<h2>{title}</h2><p>{blurb}</p>"
    '<p><a href="{a}">Take a look at part {n} of it</a></p>',
    "bold headline and pointer": '<p><b>{title}</b></p><p>{blurb}</p><p><a href="{a}">Weiterlesen</a></p>',
    "kicker over unlinked headline": PICTURE % ""
    + '<h5>NATURE</h5><h2>{title}</h2><p>{blurb}</p><a href="{b}">Lire la suite</a>',
    "plain box with a pointer": '<table><tr><td><p>{title}</p><p>{blurb}</p><p><a href="{a}">More</a></p>'
    "</td></tr></table>",
    "address under the blurb": '<p><b>{title}</b><br>{blurb}<br><a href="{url}">{url}</a></p>',
    "picture over unlinked headline": "<div>" + PICTURE % "" + "<h2>{title}</h2><p>{blurb}</p></div>",
    "styled by a sheet": '<style>.t{{font-size:24px}}</style><div class="t">{title}</div><p>{blurb}</p>'
    '<a href="{a}">Lees meer</a>',
    "section inside the link": '<h2><a href="{a}"><font color="#c00000">Nature / </font>{title}</a></h2>'
    "<p>{blurb}</p>",
    "labels in unknown words": '<div><h2><a href="{a}">{title}</a></h2><p>{blurb}</p>'
    '<p>Imesomwa {n}0 · <a href="{b}">maoni {n}</a></p></div>',
    "votes and comments": '<div><p><a href="{a}">r/topic{n}</a> · 5h ago</p>'
    '<p style="font-size:20px"><a href="{b}">{title}</a></p>'
    '<p>{blurb}</p><p><a href="{c}">{n}2 upvotes</a> <a href="{c}0">{n}7 comments</a></p></div>',
}
OTHERS = {
    "bare list": '<li><a href="{a}">{title}</a></li>',
    "list with sources": '<li><a href="{a}">{title}</a> (site{n}.example) <a href="{b}">comments</a></li>',
    "emoji bullets": '<p>🔹 <a href="{a}">{title}</a></p>',
    "pictures with alt text": PICTURE % "{title}",
    "pointer ends the blurb": '<h3>{title}</h3><p>{blurb} <a href="{a}">Read more</a></p>',
    "bold lead and pointer": '<p><b>{title}</b> {blurb} <a href="{a}">[link]</a></p>',
    "link inside the blurb": '<h3>{title}</h3><p>{blurb} It is in <a href="{a}">the paper of day {n}</a>'
    ", with maps.</p>",
    "contents, then cards": None,
}
OTHERS["contents, then cards"] = (
    '<p><a href="{a}">{title}</a></p><div><h2><a href="{b}">{title}</a></h2><p>{blurb}</p></div>'
)


@pytest.mark.parametrize("layout", WITH_BLURBS)
def test_a_card_is_one_article_with_its_title_and_summary(layout):
    found = links(f"<h1>The Quay</h1>{PROSE}{cards(WITH_BLURBS[layout])}{FOOTER}")
    assert [(link.kind, link.title, link.summary) for link in found] == [
        ("article", t, BLURB) for t in TITLES
    ]
    assert not any(link.author and link.author.name for link in found)


@pytest.mark.parametrize("layout", OTHERS)
def test_an_item_is_one_article_with_its_title(layout):
    assert kinds(f"<h1>The Quay</h1>{PROSE}{cards(OTHERS[layout])}{FOOTER}") == [
        ("article", t) for t in TITLES
    ]


@pytest.mark.parametrize(
    ("titles", "button"),
    [
        (("港のクレーンが止まった理由", "冬の蛾を探しに行こう"), "続きを読む"),
        (("港口的起重机为何停了", "冬季飞蛾观察指南"), "阅读全文"),
        (("항구의 크레인이 멈춘 이유", "겨울 나방 관찰 안내"), "자세히 보기"),
        (("Почему замолчали портовые краны", "Как найти зимних бабочек"), "Читать далее"),
    ],
)
def test_headlines_and_buttons_in_other_scripts(titles, button):
    expected = [("article", title) for title in titles]
    assert (
        kinds(PROSE + cards('<h2>{title}</h2><p>{blurb}</p><a href="{a}">' + button + "</a>", titles))
        == expected
    )
    assert kinds(PROSE * 3 + cards('<p>・<a href="{a}">{title}</a></p>', titles)) == expected


def test_short_names_are_headlines_in_a_list_of_tools():
    tools = ("moth", "Quay 2.0", "loafctl")
    assert kinds(PROSE + cards('<p><a href="{a}">{title}</a> - {blurb}</p>', tools)) == [
        ("article", t) for t in tools
    ]


def test_sentences_listed_under_a_heading_are_items():
    html = (
        PROSE
        + "<h2>In brief</h2><ul>"
        + cards('<li>Port {n} <a href="{a}">closed early</a> today. It was cold.</li>')
    )
    assert kinds(html) == [("article", f"Port {n} closed early today.") for n in (1, 2, 3, 4)]


def test_a_paragraph_of_headlines_is_a_list():
    ports = [f"Port {n}" for n in range(6)]
    html = (
        PROSE * 5
        + "<h2>Meanwhile</h2><p>"
        + cards('{title} Bets on <a href="{url}">Cranes {n}</a> Again. ', ports)
    )
    assert kinds(html) == [("article", f"Port {n} Bets on Cranes {n + 1} Again") for n in range(6)]


def test_a_blurb_is_no_title_in_a_mail_that_is_mostly_small_print():
    card = '<div><p><b>{title}</b></p><p>Six more ports join in week {n}.</p><a href="{a}">Read now</a></div>'
    html = cards(card) + f'<div style="font-size:12px">{PROSE * 3}</div>'
    assert kinds(html) == [("article", title) for title in TITLES]


def test_a_linked_section_heading_does_not_swallow_its_list():
    html = f'{PROSE}<h2><a href="{tracker(0)}">All about ports</a></h2>' + cards(
        '<p><a href="{a}">{title}</a></p>'
    )
    assert kinds(html)[-4:] == [("article", title) for title in TITLES]
