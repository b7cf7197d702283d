import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inbound.cli.parse import explain
from inbound.extract.assemble import MAX_SUMMARY, MAX_TITLE
from inbound.extract.links import extract_links
from inbound.mail.body.read import read_document
from inbound.mail.model import Mail
from tests.support.stories import BLURB, PROSE, TITLES, articles, cards, document, kinds, links, page, tracker

CARD = '<div><h2><a href="{url}">{title}</a></h2><p>{blurb}</p></div>'
FIRST, REST = cards(CARD, TITLES[:1]), cards(CARD)[len(cards(CARD, TITLES[:1])) :]
AD = f'<h2><a href="{tracker("ad")}">Rope that never frays</a></h2>'


@pytest.mark.parametrize(
    "html",
    [
        '<a href="%s">A title</a>',
        '<p>Have a look at <a href="%s">A title</a> today.</p>',
        '<h2>A title</h2><a href="%s">Read more</a>',
        '<h2>A title <a href="%s"><img src="x.png"></a></h2>',
    ],
)
def test_a_tiny_mail_gives_its_one_link_as_an_article(html):
    assert [(x.kind, x.title, x.url) for x in links(html % page(0))] == [("article", "A title", page(0))]


def test_a_repeated_link_keeps_its_first_real_title_and_author():
    html = f"""<a href="{page(0)}?utm_source=a"><img src="x.png"></a>
        <div><h2><a href="{page(0)}">The first title</a></h2><p>By Ada Quill</p></div>
        <div><h2><a href="{page(0)}/#again">Read it again today</a></h2><p>By Bo Reed</p></div>"""
    [link] = links(html)
    assert (link.title, link.author.name, link.href) == ("The first title", "Ada Quill", page(0))


def test_a_mention_that_also_has_a_card_is_an_article():
    assert kinds(f'<p>We begin with <a href="{page(0)}">cranes</a> today.</p>{FIRST}') == [
        ("article", TITLES[0])
    ]


def test_an_essay_is_its_own_post_and_its_links_are_mentions():
    html = f"""<h1><a href="{tracker(0)}">On cranes</a></h1><h3>And why they stop</h3>
        <p style="font-size:11px"><a href="{tracker(1)}">Ada Quill</a></p>{PROSE * 5}
        <p>As <a href="{page(1)}">one study</a> found, they rust.</p>{PROSE * 5}
        <div><p><a href="{page(2)}">Bo Reed @boreed</a></p>
        <p style="font-size:22px"><a href="{page(2)}">{BLURB}</a></p></div>
        {PROSE * 5}<p><a href="{tracker(2)}">Upgrade to paid</a></p>"""
    found = links(html)
    assert [(link.kind, link.href) for link in found] == [
        ("article", tracker(0)),
        ("mention", page(1)),
        ("mention", page(2)),
    ]
    assert (found[0].title, found[0].author.name) == ("On cranes", "Ada Quill")


@pytest.mark.parametrize(
    "advert",
    [
        f"<div><p>Presented by Rope Co</p>{AD}<p>{BLURB}</p></div>",
        f"<h4>TOGETHER WITH ROPE CO</h4>{AD}<p>{BLURB}</p>",
        f"<div><p>Anzeige</p>{AD}</div>",
        f"<div>{AD}<p>Rope Co <span>sponsor</span></p></div>",
        f"<div>{AD}<p>Sponsored</p></div>",
        AD.replace("frays", "frays (Sponsor)"),
        f'<div class="sponsored-block">{AD}</div>',
    ],
)
def test_a_paid_card_is_a_sponsor_and_its_neighbours_are_not(advert):
    expected = [("article", title) for title in TITLES]
    expected.insert(1, ("sponsor", "Rope that never frays"))
    assert kinds(FIRST + advert + REST) == expected


def test_a_sponsors_logo_in_the_masthead_marks_no_story():
    html = f'<p>Together with <a href="{tracker(0)}"><img src="x.png" alt="Rope Co"></a></p>{cards(CARD)}'
    assert articles(html) == list(TITLES)


def test_a_sponsors_linked_name_in_the_masthead_marks_no_story():
    html = f'<h1>The Quay</h1><p>Presented by <a href="{tracker(0)}">Rope Co</a></p>{cards(CARD)}'
    assert articles(html) == list(TITLES)


def test_a_headline_about_jobs_opens_no_section_of_jobs():
    html = f'<h2><a href="{page(9)}">Fewer jobs at sea</a></h2><p>{BLURB}</p>{cards(CARD)}'
    assert articles(html) == ["Fewer jobs at sea", *TITLES]


@pytest.mark.parametrize("heading", ["World events", "Why the cranes will not take our jobs"])
def test_a_heading_that_speaks_of_jobs_or_events_opens_no_section_of_them(heading):
    assert articles(f"<h1>{heading}</h1>{cards(CARD)}") == list(TITLES)


def test_a_bold_subject_is_not_the_title_of_its_sentence():
    item = '<li><b>The harbour board</b> has <a href="{a}">asked</a> about story {n}.</li>'
    html = f"{PROSE * 3}<h2>Quick links</h2><ul>{cards(item)}</ul>"
    assert articles(html) == [f"The harbour board has asked about story {n}." for n in range(1, 5)]


def test_a_starred_item_is_paid_where_a_footnote_says_so():
    item = f'<p>Try <a href="{page(7)}">this rope</a> on your next crane.*</p>'
    assert kinds(f"{FIRST}{item}<p>*A message from our sponsor.</p>")[1] == ("sponsor", "this rope")


def test_a_teaser_with_no_headline_is_titled_by_its_first_sentence():
    html = PROSE * 5 + cards('<p>{title}. {blurb}</p><p><a href="{a}">Continue reading</a></p>')
    assert articles(html) == [f"{title}." for title in TITLES]


def test_addresses_typed_into_html_are_links():
    assert articles(cards("<div>{title}</div><div>{url}</div>")) == list(TITLES)


def test_jobs_are_mentions_up_to_the_next_section():
    job = f'<h2><a href="{tracker(0)}">Crane driver, night shift</a></h2>'
    found = kinds(f"{FIRST}<h1>Jobs</h1>{job}<h1>Reading</h1>{REST}")
    assert [kind for kind, _ in found] == ["article", "mention", "article", "article", "article"]


@pytest.mark.parametrize(
    "text",
    [
        cards("{title}\n( {url} )\n{blurb}\n\n"),
        cards("[{title}]({url})\n"),
    ],
)
def test_the_text_part_gives_the_destination_behind_a_tracker(text):
    found = links(cards(CARD.replace("{url}", "{a}")), text=text)
    assert [(link.url, link.href) for link in found] == [(page(n), tracker(("a", n))) for n in range(4)]


def test_the_same_words_before_two_addresses_reveal_neither():
    text = f"{TITLES[0]} {page(1)}\n{TITLES[0]} {page(2)}"
    assert links(FIRST.replace(page(0), tracker(0)), text=text)[0].url == tracker(0)


def test_a_post_takes_its_address_from_the_opening_of_the_text():
    [link] = links(
        FIRST.replace(page(0), tracker(0)),
        text=f"View this post on the web at {page(7)}\n",
        subject=TITLES[0],
    )
    assert link.url == page(7)


def test_title_and_summary_are_bounded():
    [link] = links(f'<h2><a href="{page(0)}">{"long " * 500}</a></h2><p>{"words " * 500}</p>')
    assert 900 < len(link.title) <= MAX_TITLE
    assert 400 < len(link.summary) <= MAX_SUMMARY


def test_explain_rules_on_every_anchor():
    html = f'{FIRST}<a href="{page(0)}">Read more</a><p><a href="{tracker(0)}">Unsubscribe</a></p>'
    assert [(r.text, r.kept, r.reason) for r in explain(Mail(html=html), document(html))] == [
        (TITLES[0], True, "article: a headline that stands out"),
        ("Read more", False, "a button that adds no story"),
        ("Unsubscribe", False, "acts for the reader"),
    ]


PIECES = [
    *(
        f"<{end}{tag}>"
        for tag in ["p", "h1", "h3", "b", "li", "div", "table", "td", "small", "svg", "select"]
        for end in ("", "/")
    ),
    *(f'<a href="{href}">' for href in (page(0), page(1), tracker(0), tracker(1), "", "http://[")),
    *(
        "</a>",
        "<br>",
        '<img alt="A field guide to moths">',
        "<i hidden>",
        "<!--",
        "&#0;",
        "&#xd800;",
        "\u200c",
        " ",
        "\n",
        "\n\n",
    ),
    *(
        "Read more",
        "By ",
        "Ada Quill",
        "Sponsored",
        "Jobs",
        "*",
        "(",
        ")",
        "?",
        ". ",
        ", ",
        "— ",
        "@ada",
        "■",
        "-----",
        "[1]",
        "--",
    ),
    *(TITLES[0], BLURB, page(2), "続きを読む"),
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_body_gives_storable_links_that_explain_agrees_with(body):
    for mail, parser in (
        (Mail(html=body), "html5lib"),
        (Mail(html=body, text=body), "lexbor"),
        (Mail(text=body), "lexbor"),
    ):
        read = read_document(mail, parser)
        found, rulings = extract_links(mail, read), explain(mail, read)
        assert len({link.url_hash for link in found}) == len(found)
        assert sorted(ruling.href for ruling in rulings if ruling.kept) == sorted(link.href for link in found)
        assert len(rulings) == len(read.anchors)
        assert all(ruling.reason for ruling in rulings)
        assert not any(b"\0" in f"{link.title}{link.summary}".encode() for link in found)


def test_the_button_of_an_event_is_a_mention():
    event = (
        f'<h2>An evening on the quay</h2><p>{BLURB}</p><p><a href="{tracker(0)}">Register for free</a></p>'
    )
    assert kinds(FIRST + event + REST)[1] == ("mention", "An evening on the quay")


def test_a_title_may_open_by_saying_that_it_is_paid():
    assert kinds(FIRST + AD.replace("Rope", "Sponsored: Rope") + REST)[1][0] == "sponsor"


def test_separately_headlined_parts_of_one_page_stay_apart():
    html = cards('<h2><a href="https://a.example/log#part-{n}">{title}</a></h2><p>{blurb}</p>')
    found = links(html + '<p>See <a href="https://a.example/log#part-2">the second part</a> again.</p>')
    assert [(link.url, link.title) for link in found] == [
        (f"https://a.example/log#part-{n}", title) for n, title in enumerate(TITLES, 1)
    ]
    assert len({link.url_hash for link in found}) == 4


@pytest.mark.parametrize("masthead", [f'<p>1 March | <a href="{tracker(0)}">Read Online</a></p>', ""])
def test_an_essay_with_an_unlinked_title_is_found_at_the_address_in_its_header(masthead):
    html = f"{masthead}<h1>On cranes</h1><p>By Ada Quill</p>{PROSE * 9}"
    [link] = links(html, subject="On cranes", post_url=page(7))
    assert (link.kind, link.title, link.url, link.author.name) == (
        "article",
        "On cranes",
        page(7),
        "Ada Quill",
    )


def test_an_essay_with_no_address_in_its_header_is_found_at_its_web_version():
    html = f'<p><a href="{page(7)}">Read Online</a></p><h1>On cranes</h1>{PROSE * 9}'
    assert [(link.title, link.url) for link in links(html, subject="On cranes")] == [("On cranes", page(7))]


def test_contents_behind_trackers_repeat_stories_whose_headlines_are_no_links():
    contents = cards('<li><a href="{a}">{title}</a></li>')
    html = f"<ul>{contents}</ul>" + cards('<h2>{title}</h2><p>{blurb}</p><a href="{b}">Read more</a>')
    assert articles(html) == list(TITLES)


def test_a_digest_is_not_one_of_its_own_stories():
    html = f'<p><a href="{tracker(0)}">Read Online</a></p><h1>Issue 7</h1>{cards(CARD)}'
    assert articles(html, subject="Issue 7", post_url=page(7)) == list(TITLES)


def test_a_word_in_smaller_type_stays_in_its_title():
    title = 'Reading <span style="font-size:12px">Tide</span> tables at sea'
    assert articles(f'<h2><a href="{page(0)}">{title}</a></h2>') == ["Reading Tide tables at sea"]


def test_a_whole_title_replaces_a_clipped_one():
    player = f'<p><b><a href="{page(1)}">{TITLES[0][:24]}…</a></b></p>'
    assert articles(f'{player}<h1><a href="{page(1)}">{TITLES[0]}</a></h1>{PROSE}') == [TITLES[0]]


def test_a_summary_does_not_open_with_its_titles_closing_quote():
    found = links(cards('<p>“<a href="{url}">{title}</a>” {blurb}</p>'))
    assert [link.summary for link in found] == [BLURB] * 4
