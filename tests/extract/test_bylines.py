import pytest

from tests.support.stories import PROSE, cards, names

HEADLINE = '<h2><a href="{a}">{title}</a></h2>'
BLURB = "<p>{blurb}</p>"


@pytest.mark.parametrize(
    ("card", "name"),
    [
        (HEADLINE + "<p>By Ada Quill</p>" + BLURB, "Ada Quill"),
        (HEADLINE + BLURB + '<p>by <a href="{b}">Ada Quill</a> · 4 min read</p>', "Ada Quill"),
        ("<p>By Ada Quill</p>" + HEADLINE + BLURB, "Ada Quill"),
        (HEADLINE + "<p>Jan {n}, 2027 by Ada Quill</p>" + BLURB, "Ada Quill"),
        (HEADLINE + "<p>By Ada Quill on Jan {n}, 2027 09:00 am</p>" + BLURB, "Ada Quill"),
        (HEADLINE + "<p>By Ada Quill, Senior Editor</p>" + BLURB, "Ada Quill"),
        (
            HEADLINE + "<p>By Ada Quill, Bo Reed and Cy van der Mast</p>",
            "Ada Quill, Bo Reed and Cy van der Mast",
        ),
        (HEADLINE + "<p>Von Jörg Möller | 3. Januar</p>" + BLURB, "Jörg Möller"),
        (HEADLINE + "<p>作者：王小明</p>" + BLURB, "王小明"),
        (HEADLINE + BLURB + "<small>Ada Quill</small>", "Ada Quill"),
        (HEADLINE + "<p>A Quill, B Reed - Journal of Ports, 2026</p>" + BLURB, "A Quill, B Reed"),
        ('<p><a href="{b}">Ada Quill</a> in <a href="{c}">Ports {n}</a></p>' + HEADLINE + BLURB, "Ada Quill"),
        ('<p><a href="{a}">{title}</a> by Ada Quill</p>', "Ada Quill"),
        ('<p><a href="{a}">{title}</a> by <a href="{b}">Ada Quill</a></p>', "Ada Quill"),
        ("<h2>{title}</h2><p>By Ada Quill</p>" + BLURB + '<a href="{a}">Read more</a>', "Ada Quill"),
        (HEADLINE + "<p>Harbour Times / by Ada Quill / {n}h</p>" + BLURB, "Ada Quill"),
        ("<p>Ports · Posted by Ada Quill · {n}h ago</p>" + HEADLINE, "Ada Quill"),
        (HEADLINE + "<p>Ada Quill, Harbour Times</p>" + BLURB, "Ada Quill"),
        (HEADLINE + '<p><a href="{b}">Harbour Times</a> • <a href="{c}">Ada Quill</a></p>', "Ada Quill"),
        (HEADLINE + "<p>Harbour Times, by Ada Quill</p>" + BLURB, "Ada Quill"),
        (HEADLINE + "<p>Analysis by Prof. Ada Quill</p>" + BLURB, "Prof. Ada Quill"),
        (HEADLINE + "<p>By</p><p>Ada Quill</p>" + BLURB, "Ada Quill"),
        (HEADLINE + "<p>door Ada el Kwil</p>" + BLURB, "Ada el Kwil"),
        (HEADLINE + '<p><a href="{b}">Ada Quill</a> and Bo Reed | 10 May</p>', "Ada Quill and Bo Reed"),
        ('<p><a href="{a}">{title}</a> by Ada Quill is long. {blurb}</p>', "Ada Quill"),
        ('<p><a href="{a}">{title}</a> (Harbour Times / Ada Quill)</p>', "Ada Quill"),
        (HEADLINE + "<small>Ada Quill / AP</small>" + BLURB, None),
        (HEADLINE + "<small>Illustration (cropped) by Ada Quill</small>" + BLURB, None),
        (HEADLINE + "<p>By Ada Quill March {n}, 2027</p>" + BLURB, "Ada Quill"),
        (HEADLINE + "<p>March {n}, 2027 | Ada Quill</p>" + BLURB, "Ada Quill"),
        (HEADLINE + "<p>✍️ Ada Quill</p>" + BLURB, "Ada Quill"),
        ("<p>{title} (by Ada Quill)</p>" + BLURB + '<a href="{a}">Read more</a>', "Ada Quill"),
        (HEADLINE + "<p>Ein Kommentar von Jörg Möller</p>" + BLURB, "Jörg Möller"),
        (HEADLINE + "<p>BY THE NUMBERS</p>" + BLURB, None),
        ('<p><a href="{a}">{title}</a> / Ada J. Quill</p>', "Ada J. Quill"),
        (HEADLINE + '<p><a href="{b}">BBC</a> · Ada Quill</p>' + BLURB, "Ada Quill"),
        (HEADLINE + "<p>- Ada Quill</p>" + BLURB, "Ada Quill"),
        (HEADLINE + BLURB + "<p>Text: Åsa Fjäder</p>", "Åsa Fjäder"),
        (HEADLINE + "<p>{blurb} Von Jörg Möller</p>", "Jörg Möller"),
        (HEADLINE + "<p>{blurb} — Ada Quill</p>", "Ada Quill"),
        (HEADLINE + "<p>An essay by Ada Quill on tides. {blurb}</p>", "Ada Quill"),
        (HEADLINE + "<p>{blurb} The wall must go, writes Ada Quill.</p>", "Ada Quill"),
        (HEADLINE + "<p>Ada Quill explains the tides. {blurb}</p>", "Ada Quill"),
        (HEADLINE + "<p>Ada Quill’s essay is about tides. {blurb}</p>", "Ada Quill"),
        (HEADLINE + "<p>{blurb} (Ada Quill / Harbour Times)</p>", "Ada Quill"),
        (HEADLINE + "<p>Quay Holdings shares fell, and the Port Board explains why. {blurb}</p>", None),
        ("<h2>{title}</h2>" + BLURB + '<p><a href="{a}">Continue Reading</a></p>', None),
        (HEADLINE + "<p>글: 김하늘 기자</p>" + BLURB, "김하늘"),
        (HEADLINE + "<p><b>Port Lab:</b> Quay College, Tide Works</p>" + BLURB, None),
        ('<p><a href="{a}">{title}</a> (Ada Quill, Harbour Times)</p>', "Ada Quill"),
        ('<p><a href="{a}">{title}</a>, by <a href="{b}">Ada Quill</a></p>', "Ada Quill"),
        (HEADLINE + "<p>The port was bought by Quay Holdings last year. {blurb}</p>", None),
        (HEADLINE + "<small>Machine Learning</small>" + BLURB, None),
        (HEADLINE + "<small>Research Article</small>" + BLURB, None),
        (HEADLINE + "<small>경제</small>" + BLURB, None),
        ("<p>Harbour News</p>" + HEADLINE + BLURB, None),
        (HEADLINE + "<p>By the time it thawed, the fleet had gone.</p>", None),
        (HEADLINE + "<small>Ada Quill/Getty Images</small>" + BLURB, None),
        (HEADLINE + "<small>January {n}, 2027</small>" + BLURB, None),
        (HEADLINE + BLURB + '<a href="{b}">Shop Now</a>', None),
    ],
)
def test_the_byline_of_each_card(card, name):
    assert names(PROSE + cards(f"<div>{card}</div>")) == [name] * 4


def test_one_card_needs_no_others_to_show_its_byline():
    assert names('<div><a href="https://a.example/x">A title</a><span>By Ada Quill</span></div>') == [
        "Ada Quill"
    ]


def test_a_single_word_is_a_name_where_other_cards_have_theirs():
    writers = ["Ada Quill", "mothman", "Bo Reed", "Harbourmaster"]
    html = "".join(
        f'<h2><a href="https://a.example/{n}">Part {n}</a></h2><small>{w}</small>'
        for n, w in enumerate(writers)
    )
    assert names(html) == writers


def labelled(labels, card):
    return PROSE + "".join(
        cards(f"<div>{card % label}</div>", [f"On {label}"]).replace("id=", f"id={n}")
        for n, label in enumerate(labels)
    )


def test_plain_words_above_the_titles_are_names_only_if_all_read_as_names():
    card = "<p>%s</p>" + HEADLINE + BLURB
    writers = ["Ada Quill", "Bo Reed", "Cy Mast"]
    assert names(labelled(writers, card)) == writers
    assert names(labelled(["Big Ships", "Tides", "Cold Ports", "Deep Water"], card)) == [None] * 4


def test_a_name_among_topics_is_a_topic():
    topics = ["Tides", "Big Ships", "Moths", "Bread", "Maps"]
    assert names(labelled(topics, HEADLINE + "<small>%s</small>" + BLURB)) == [None] * 5


def test_a_reading_list_may_name_each_writer_first():
    items = cards('<li>Ada Quill, <a href="{url}">{title}</a></li>')
    assert names(f"{PROSE}<h2>Longer reads</h2><ul>{items}</ul>") == ["Ada Quill"] * 4


def test_the_byline_of_the_issue_is_not_that_of_its_first_story():
    assert names("<p>By Ada Quill</p>" + cards(HEADLINE + BLURB)) == [None] * 4


def test_a_domain_is_no_name_even_where_other_cards_have_theirs():
    labels = ["Ada Quill", "harbour.example", "Bo Reed"]
    assert names(labelled(labels, HEADLINE + "<small>%s</small>")) == ["Ada Quill", None, "Bo Reed"]


def test_a_byline_is_not_lent_to_the_next_card():
    html = """<div><h2><a href="https://a.example/1">One</a></h2><p>By Ada Quill</p></div>
              <div><h2><a href="https://a.example/2">Two</a></h2></div>"""
    assert names(html) == ["Ada Quill", None]


def test_a_reference_number_is_no_name():
    assert names(cards('<h2><a href="{url}">{title} (KB3202{n})</a></h2><p>{blurb}</p>')) == [None] * 4


def test_the_headings_of_a_table_under_one_title_are_no_series_of_names():
    table = "<table><tr><td>Port</td><td>Spring Tide</td><td>Neap Tide</td></tr></table>"
    assert names(f'<h1><a href="https://a.example/1">How high it comes</a></h1>{PROSE}{table}') == [None]
