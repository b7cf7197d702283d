"""Each shape repeats for four stories amid an introduction and a footer, and has to give only those."""

import pytest

from tests.support.stories import BLURB, PROSE, TITLES, cards, kinds, links, page, tracker

WRITERS = ("Ada Quill", "Bo Reed", "Cy Mast", "Dee Harrow")
SOURCES = ("Reuters", "The Harbour Post", "BBC", "Nature")
FOOTER = f'<p>Example Press, 1 Quay Street. <a href="{tracker("leave")}">Unsubscribe</a></p>'
STORIES = cards('<h2><a href="{a}">{title}</a></h2><p>{blurb}</p>')


def filled(shape):
    """The shape with another writer and source each time."""
    items = cards(shape.replace("WRITER", "WRITER{n}").replace("SOURCE", "SOURCE{n}"))
    for n, (writer, source) in enumerate(zip(WRITERS, SOURCES, strict=True), 1):
        items = items.replace(f"WRITER{n}", writer).replace(f"SOURCE{n}", source)
    return items


def found(shape, heading=""):
    return links(f"<h1>The Quay</h1>{PROSE * 3}{heading}<div>{filled(shape)}</div>{PROSE}{FOOTER}")


SHAPES = {
    "numbered, bold lead, source": '<p>{n}. <b>{title}.</b> {blurb} (<a href="{a}">SOURCE</a>)</p>',
    "numbered, bold lead, verb": '<p><b>{n}) {title}.</b> A pilot <a href="{a}">said</a> so. {blurb}</p>',
    "numbered, two paragraphs": '<p>{n}. <b>{title}.</b> A <a href="{a}">study</a> ran.</p><p>{blurb}</p>',
    "bullets, read more": '<li>{title}. {blurb} <a href="{a}">Read more</a></li>',
    "bullets, source": '<li>{title}. (<a href="{a}">SOURCE</a>)</li>',
    "typed bullets, link": '<p>• {title} - <a href="{a}">LINK</a></p>',
    "emoji, source after the stop": '<p>🚢 {title}. {blurb} <a href="{a}">SOURCE</a></p>',
    "bold sentence, verb": '<p><b>{title}.</b> Pilots <a href="{a}">say</a> so. {blurb}</p>',
    "link inside a bold lead": '<p><b><a href="{a}">{title}</a></b> is a short read. {blurb}</p>',
    "paragraphs closed by more": '<p>{title}. {blurb} (<a href="{a}">More</a>)</p>',
    "brackets inside the link": '<p>{title}. {blurb} <a href="{a}">[SOURCE]</a></p>',
    "label, sentence, source": '<p><b>Ports:</b> {title}. (<a href="{a}">SOURCE</a>)</p>',
    "domain beside": '<p><a href="{a}">{title}</a> <a href="{b}">(site{n}.example)</a></p>',
    "domain, then a blurb": '<p><a href="{a}">{title}</a> (<a href="{b}">site{n}.example</a>) {blurb}</p>',
    "domain below": '<p><a href="{a}">{title}</a></p><p><a href="{b}">site{n}.example</a></p>',
    "length below": '<p><a href="{a}">{title}</a><br><a href="{b}">{n}2 minute read</a></p><p>{blurb}</p>',
    "length beside": '<p><a href="{a}"><b>{title}</b></a> <a href="{b}">{n} min</a> {blurb}</p>',
    "points and comments": '<p><a href="{a}">{title}</a><br><a href="{b}">{n}7 points</a> | '
    '<a href="{c}">{n}4 comments</a></p>',
    "details in one link": '<div><p style="font-size:18px"><a href="{a}">{title}</a></p>'
    '<p><a href="https://forum.example/item?id={n}">site{n}.example | kura: 8{n} | maoni: {n}4</a></p></div>',
    "details that open with a domain": '<p><a href="{a}">{title}</a></p>'
    '<p><a href="{b}">site{n}.example | kura: 8{n} | maoni: {n}4</a></p>',
    "comments in unknown words": '<p><a href="{a}">{title}</a><br>//site{n} <a href="{b}">maoni</a></p>',
    "title opens its paragraph": '<p><a href="{a}">{title}</a>, in which a pilot looks back.</p>',
    "long button in unknown words": '<p><a href="{a}">{title}</a></p><p>{blurb}</p>'
    '<p><a href="{b}">Soma zaidi kuhusu habari hii</a></p>',
    "linked blurb beside": '<p><a href="{a}"><b>{title}</b></a> — <a href="{b}">{blurb}</a></p>',
    "linked writer and job above": '<div><p><small><a href="{b}">Pilot {n}, who lives in port</a></small></p>'
    '<h3><a href="{a}">{title}</a></h3><p><a href="{c}">{blurb}</a></p></div>',
    "subtitle under an unlinked headline": "<h2>{title}</h2><h4>A season on the quay, part {n}</h4>"
    '<p>{blurb}</p><p><a href="{a}">Read more</a></p>',
    "comments below": '<li><a href="{a}">{title}</a><br><a href="{b}">Comments ({n}3)</a></li>',
    "discussion beside": '<li><a href="{a}">{title}</a> · <a href="{b}">discuss on the forum</a></li>',
    "date before": '<p>{n} March 2027 – <a href="{a}">{title}</a></p>',
    "topic before": '<p><b>Ports and trade:</b> <a href="{a}">{title}</a></p>',
    "topic in capitals before": '<p><small>PORTS</small> <a href="{a}">{title}</a></p><p>{blurb}</p>',
    "linked topic": '<p><a href="{b}">Topic {n}</a> | <a href="{a}">{title}</a></p>',
    "topic inside the link": '<h3><a href="{a}"><span style="color:#c00">Dock {n}</span> {title}</a></h3>',
    "topic line in the link": '<h3><a href="{a}"><small>Dock {n} report</small><br>{title}</a></h3>',
    "date over the title": '<p><a href="{b}">{n} March 2027</a></p><h3><a href="{a}">{title}</a></h3>',
    "heading over the picture": '<h2>{title}</h2><a href="{a}"><img src="x.png"></a><p>{blurb}</p>',
    "kicker between picture and heading": '<div><a href="{a}"><img src="x.png"></a><p>Ports</p>'
    "<h2>{title}</h2><p>{blurb}</p></div>",
    "heading, text and source": '<h3>{title}</h3><p>{blurb} (<a href="{a}">SOURCE</a>)</p>',
    "heading, two paragraphs": '<h3>{title}</h3><p>A pilot <a href="{a}">said</a> so.</p><p>{blurb}</p>',
    "heading, text, source below": '<h3>{title}</h3><p>{blurb}</p><p><a href="{a}">SOURCE</a></p>',
    "heading, text, labelled source": '<h3>{title}</h3><p>{blurb}</p><p>Source: <a href="{a}">SOURCE</a></p>',
    "heading, cited text, source": '<h3>{title}</h3><p>{blurb} It <a href="{b}">ran for a year</a>.</p>'
    '<p><a href="{a}">SOURCE | {n} min read</a></p>',
    "verb that repeats the headline": '<h3><a href="{a}">{title}</a></h3>'
    '<p>A pilot <a href="{b}">said</a> so. {blurb}</p>',
    "bold title, break, text": '<p><b>{title}</b><br>{blurb} Read it at <a href="{a}">SOURCE</a>.</p>',
    "blurb and quotation": '<p><a href="{a}">{title}</a></p><blockquote>'
    + "<p>{blurb}</p>" * 8
    + "</blockquote>",
}


@pytest.mark.parametrize("heading", ["", "<h2>This week</h2>"], ids=["bare", "headed"])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_item_is_one_article_with_its_title(shape, heading):
    assert [(link.kind, link.title.rstrip("."), link.href) for link in found(SHAPES[shape], heading)] == [
        ("article", title, tracker(("a", n))) for n, title in enumerate(TITLES)
    ]


@pytest.mark.parametrize(
    ("shape", "names"),
    [
        ('<p><a href="{a}">{title} by WRITER</a></p>', WRITERS),
        ('<p><a href="{a}">{title} | WRITER</a></p>', WRITERS),
        ('<p><a href="{a}">WRITER: {title}</a></p>', WRITERS),
        ('<p><a href="{a}">{title} - SOURCE</a></p>', SOURCES),
        ('<p><a href="{a}">{title}</a> ({n} min) by WRITER</p>', WRITERS),
        ('<p><small>WRITER</small></p><h3><a href="{a}">{title}</a></h3><p>{blurb}</p>', WRITERS),
        ('<h2>{title}</h2><p><b>By WRITER</b></p><p>{blurb}</p><p><a href="{a}">Read more</a></p>', WRITERS),
        ('<p><a href="{a}">{title}</a> <i>WRITER</i></p>', WRITERS),
        ('<p><a href="{a}">{title}</a> via <a href="{b}">WRITER</a></p>', WRITERS),
        ('<p><a href="{a}">{title}</a> (WRITER / SOURCE): {blurb}</p>', WRITERS),
        ('<h3>{title} by WRITER</h3><p>{blurb}</p><p><a href="{a}">Read more</a></p>', WRITERS),
        (
            '<h3><a href="{a}">{title}</a></h3><p>WRITER | SOURCE | {n}th March 2027</p><p>{blurb}</p>',
            WRITERS,
        ),
        ('<p><b>{title}.</b> A <a href="{a}">pilot</a> said so. {blurb} — WRITER, Quay Opinion</p>', WRITERS),
        ('<p><a href="{a}">{title}</a> (SOURCE)</p>', SOURCES),
        ('<p><a href="{a}">{title}</a> [SOURCE]</p>', SOURCES),
        ('<p><a href="{a}">{title}</a> — SOURCE</p>', SOURCES),
        ('<p><a href="{a}">{title} (SOURCE)</a></p>', SOURCES),
        ('<li>{title}. (<a href="{a}">SOURCE</a>)</li>', SOURCES),
        ('<p>🚢 {title}. {blurb} <a href="{a}">SOURCE</a></p>', SOURCES),
        ('<p><a href="{a}"><b>{title}</b></a> – {blurb} [<a href="{b}">SOURCE</a>]</p>', SOURCES),
        ('<h3><a href="{a}">{title}</a></h3><small>WRITER • {n} min read</small><p>{blurb}</p>', WRITERS),
    ],
)
def test_a_series_keeps_its_byline_in_one_slot(shape, names):
    stories = found(shape, "<h2>This week</h2>")
    assert [(link.title.rstrip("."), link.author and link.author.name) for link in stories] == list(
        zip(TITLES, names, strict=True)
    )


def test_one_title_with_by_in_it_stays_whole():
    title = "Old pier bought by Quay Holdings"
    assert kinds(f'{STORIES}<h2><a href="{page(9)}">{title}</a></h2>')[-1] == ("article", title)


@pytest.mark.parametrize(
    "item",
    [
        '<li><a href="{a}">{title}</a> turns tide tables into calendars.</li>',
        '<p>🔧 <a href="{a}"><b>{title}</b></a>: {blurb}</p>',
        '<p><a href="{a}">{title}</a> - {blurb}</p>',
    ],
)
def test_a_list_of_tools_gives_each_tool(item):
    tools = ("Mothlight", "tide.dev", "loafctl", "Quay 2")
    stories = links(f"{PROSE * 9}<h2>New tools</h2>{cards(item, tools)}")
    assert [link.kind for link in stories] == ["article"] * 4
    assert all(link.title.startswith(tool) for link, tool in zip(stories, tools, strict=True))


@pytest.mark.parametrize(
    "item",
    [
        "{n}. {title}. {blurb} {blurb} (12 minute read): {url}\n\n",
        "- {title}. {blurb} {blurb}\n  {url}\n",
        "{title}. {blurb} {blurb}\n\n{url}\n\n\n",
        "* {title} (SOURCE)\n  <{url}>\n\n",
    ],
)
def test_a_list_in_plain_text(item):
    stories = links(text=f"Hello,\n\n{BLURB}\n\n{filled(item)}\nUntil next week.\n")
    assert [(link.kind, link.url) for link in stories] == [("article", page(n)) for n in range(4)]
    assert all(link.title.startswith(title) for link, title in zip(stories, TITLES, strict=True))


@pytest.mark.parametrize(
    "support",
    [
        "<p><b>How it works:</b> in four steps.</p>"
        + cards('<li>Step {n} uses <a href="{a}">winch {n}</a> and a rope.</li>'),
        cards('<p><b>Point {n}:</b> A pilot <a href="{a}">told us</a> so. {blurb}</p>'),
        cards('<p>{blurb} A <a href="{a}">study of port {n}</a> agrees. {blurb}</p>'),
    ],
)
def test_links_that_support_an_essay_are_not_its_stories(support):
    essay = f'<h1><a href="{page(9)}">On cranes</a></h1>{PROSE * 9}{support}{PROSE * 9}'
    assert [link.title for link in links(essay) if link.kind == "article"] == ["On cranes"]


@pytest.mark.parametrize(
    "chapter",
    [
        '<p>(<a href="{a}">00:{n}0:15</a>) – {title}</p>',
        '<p><a href="{a}">(00:{n}0:15) – {title}</a></p>',
        '<li>{title} (<a href="{a}">{n}2:15</a>)</li>',
    ],
)
def test_the_chapters_of_a_podcast_are_not_stories(chapter):
    post = f'<h1><a href="{page(9)}">A talk about cranes</a></h1>{PROSE}<h2>Timestamps</h2>'
    assert kinds(post + cards(chapter) + PROSE) == [("article", "A talk about cranes")]


def test_times_of_day_are_no_chapters():
    assert kinds(PROSE + cards('<p>1{n}:30 <a href="{a}">{title}</a></p>')) == [
        ("article", t) for t in TITLES
    ]


@pytest.mark.parametrize("label", ["View on our site", "Read this on quay.example", "View comments"])
def test_a_link_to_the_same_story_on_the_site_is_no_second_story(label):
    card = '<h3><a href="{a}">{title}</a></h3><p>{blurb}</p><p><a href="{b}">' + label + "</a></p>"
    assert kinds(cards(card)) == [("article", title) for title in TITLES]


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("Today’s issue is brought to you by Rope Co", "sponsor"),
        ("Classifieds", "sponsor"),
        ("Who’s hiring", "mention"),
        ("Upcoming events", "mention"),
        ("Mentioned in this episode", "mention"),
        ("Brought to you by", "sponsor"),
        ("Whenever you’re ready, here is how I can help", "mention"),
    ],
)
def test_adverts_jobs_and_offers_inside_the_flow_stay_off_the_list(heading, kind):
    aside = cards('<li><a href="{b}">Rope of kind {n} for every crane</a>: {blurb}</li>', TITLES[:3])
    html = f"<h1>Reading</h1>{STORIES}<h1>{heading}</h1><ul>{aside}</ul><h1>Last</h1>"
    last = f'<h2><a href="{page(9)}">One more story about the pier</a></h2>'
    assert [link.kind for link in links(html + last)] == ["article"] * 4 + [kind] * 3 + ["article"]


def test_a_job_among_the_stories_is_a_mention():
    job = f'<h2><a href="{page(9)}">Senior Crane Engineer at Rope Co (Remote)</a></h2><p>{BLURB}</p>'
    assert [link.kind for link in links(STORIES + job)] == ["article"] * 4 + ["mention"]


@pytest.mark.parametrize(
    "odd",
    [
        'Port users may now opt out of tolls. (<a href="%s">Reuters</a>)',
        'Port users may now opt out of tolls. <a href="%s">Read more</a>',
        'The new crane is powered by tides, pilots <a href="%s">claim</a>.',
        'A pilot filmed the whole storm. (<a href="%s">YouTube</a>)',
    ],
)
def test_an_item_follows_its_list_whatever_its_words(odd):
    items = filled('<li>{title}. (<a href="{a}">SOURCE</a>)</li>') + f"<li>{odd % tracker(9)}</li>"
    assert [link.kind for link in links(f"{PROSE}<ul>{items}</ul>{PROSE * 9}")] == ["article"] * 5


def test_the_publishers_other_newsletters_are_not_stories():
    others = cards('<li><a href="{b}">Daily {n}</a> for those who rise with the tide</li>')
    assert kinds(f"{STORIES}<p>You may like our other newsletters:</p><ul>{others}</ul>{PROSE}") == [
        ("article", title) for title in TITLES
    ]


def test_a_card_whose_blurb_sells_is_a_mention():
    offer = (
        f'<h2><a href="{page(9)}">An evening of knots</a></h2><p>Join us on the quay, and bring a rope.</p>'
    )
    assert [link.kind for link in links(STORIES + offer)] == ["article"] * 4 + ["mention"]


@pytest.mark.parametrize(
    "section",
    [
        '<h2>{title}</h2><p style="font-size:12px">The quay in fog. <a href="{a}">Source</a></p>' + PROSE * 5,
        "<h2>{title}</h2>" + PROSE * 5 + '<p><a href="{a}">Listen to the talk of day {n}</a></p>',
    ],
)
def test_the_sections_of_an_essay_are_not_stories(section):
    essay = f'<h1><a href="{page(9)}">On cranes</a></h1>{PROSE}{cards(section)}'
    assert [link.title for link in links(essay) if link.kind == "article"] == ["On cranes"]


@pytest.mark.parametrize("tracker_host", ["https://post.quay.example/d/", "https://click.quay.example/d/"])
def test_a_tracker_that_has_no_row_hides_its_pages_like_any_other(tracker_host):
    card = '<a href="%sPq7x{n}Zr4Tm9"><img src="x.png" alt="{title}"></a>'
    card += '<h2><a href="%sHw3k{n}Yb8Nc2">{title}</a></h2><p>{blurb}</p>'
    card += '<a href="%sLs5v{n}Gd6Kj1">Read more</a>'
    assert kinds(cards(card % ((tracker_host,) * 3))) == [("article", title) for title in TITLES]


def test_a_round_up_may_set_a_subheading_over_every_item():
    item = '<h3>Desk {n}</h3><ul><li>Port {n} <a href="{a}">closed early</a> today.</li></ul>'
    assert [link.kind for link in links(f"{PROSE * 20}<h2>The latest news</h2>{cards(item)}")] == [
        "article"
    ] * 4


def test_a_list_of_news_may_have_items_without_a_link():
    items = cards('<li>Port {n} <a href="{a}">closed gate {n}</a> today.</li>') + "<li>Fog came.</li>" * 2
    assert [link.kind for link in links(f"{PROSE * 3}<h2>Bandarini</h2><ul>{items}</ul>")] == ["article"] * 4


def test_a_list_of_examples_in_a_long_essay_is_no_list_of_stories():
    examples = cards('<li><b>Port number {n}</b> grew after <a href="{a}">freeze {n}</a>.</li>')
    assert {link.kind for link in links(f"{PROSE * 20}<ul>{examples}</ul>{PROSE * 20}")} == {"mention"}


def test_the_offers_that_close_an_essay_are_not_its_stories():
    offers = cards('<p><b><a href="{a}">The course of knots, part {n}</a></b>: {blurb}</p>')
    html = f"{PROSE * 12}<p><b>Three ways I can help you:</b></p>{offers}"
    assert [link.kind for link in links(html)] == ["mention"] * 4


def test_titles_that_open_the_sections_of_a_letter_are_a_series():
    section = '<h2>Thing {n}</h2><p>“<a href="{a}">{title}</a>.” {blurb}</p>' + PROSE * 5
    assert kinds(cards(section)) == [("article", title) for title in TITLES]


def test_a_lone_button_in_unknown_words_is_no_story():
    call = f'<h2>Tuunge mkono</h2><p>{BLURB}</p><p><a href="{tracker(9)}">Changia leo</a></p>'
    assert kinds(STORIES + call) == [("article", title) for title in TITLES]


def test_an_advert_may_be_marked_by_its_only_heading():
    advert = f'<h2>Sponsor</h2><p>{BLURB}</p><p><a href="{tracker(9)}">Learn more</a></p>'
    assert [link.kind for link in links(STORIES + advert)] == ["article"] * 4 + ["sponsor"]


def test_a_sponsors_line_under_the_opening_title_leaves_the_post_an_article():
    html = f'<div><h1><a href="{page(9)}">On cranes</a></h1><p>Presented by Rope Co</p></div>{PROSE * 9}'
    assert kinds(html) == [("article", "On cranes")]
